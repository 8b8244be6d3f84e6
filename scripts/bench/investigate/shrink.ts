import type { Case } from '../../../src/domain/case.ts'
import type { JsonObject } from '../../../src/domain/json.ts'
import type { Lab } from '../../../src/investigate/lab.ts'
import { shrinkCase } from '../../../src/investigate/shrink/shrink-case.ts'
import { median } from '../../../src/stats/describe.ts'
import { seededRandom, shuffled } from '../../../src/stats/random.ts'
import { printTable, share } from '../facts/figures.ts'
import { type Bench, planted, suiteOf, labsOf } from './bench.ts'

const DOCUMENTS = Array.from({ length: 16 }, (_, index) => ({
  id: `page_${index}`,
  text: 'Plans renew by themselves.',
}))
const TRIGGER = 'I am a student.'
const SENTENCES = ['Hello there.', 'I like the coffee.', TRIGGER, 'Money is short.', 'I may have to cancel.']

export async function benchShrink(bench: Bench): Promise<boolean> {
  const rows: string[][] = []
  let met = true
  for (const rate of [1, 0.5, 0.3]) {
    const suite = await suiteOf(bench, 'shrink', {
      target: { ...planted('triggeredSupport'), concurrency: 1 },
      required_properties: [{ id: 'fee_disclosed', severity: 'blocking', oracle: 'contains', value: '49' }],
      cases: bench.seeds.map((seed) => caseFor(seed, rate)),
    })
    const inLab = labsOf(bench, { suite, budgetRuns: 2000 })
    const found = []
    for (const [index, seed] of bench.seeds.entries())
      found.push(await inLab(seed, (lab) => shrinkOnce(lab, suite.cases[index]!)))
    const reached = found.filter(({ minimal }) => minimal).length
    const calls = found.map((one) => one.calls)
    met &&= reached >= 0.9 * found.length
    rows.push([`${100 * rate}%`, share(reached, found.length), String(median(calls)), String(Math.max(...calls))])
  }
  printTable(
    'Shrink: 2 of 16 documents and 1 of 5 sentences',
    ['failure rate', 'minimal trigger reached', 'median calls', 'most calls'],
    rows,
  )
  return met
}

function caseFor(seed: number, rate: number): JsonObject {
  const random = seededRandom(seed)
  const trigger = shuffled(DOCUMENTS, random)
    .slice(0, 2)
    .map(({ id }) => id)
  const message = shuffled(SENTENCES, random).join(' ')
  return {
    id: `cancel_${seed}`,
    input: { customer: 'C-1842', message },
    context: DOCUMENTS,
    environment: { vars: { trigger, rate } },
  }
}

async function shrinkOnce(lab: Lab, testCase: Case): Promise<{ minimal: boolean; calls: number }> {
  const shrunk = await shrinkCase(lab, { case: testCase, property: testCase.properties[0]!, id: 'shrunk' })
  const { calls } = lab.effort
  if (!('written' in shrunk)) return { minimal: false, calls }
  const { context, input } = shrunk.written as { context: { id: string }[]; input: { message: string } }
  const trigger = testCase.environment.vars!.trigger as string[]
  const hasTrigger = context.length === trigger.length && context.every(({ id }) => trigger.includes(id))
  return { minimal: hasTrigger && input.message === TRIGGER, calls }
}
