import path from 'node:path'
import type { JsonObject } from '../../../src/domain/json.ts'
import { readData } from '../../../src/files/read-data.ts'
import { Expedition } from '../../../src/investigate/explore/expedition.ts'
import { exploreCases } from '../../../src/investigate/explore/explore-cases.ts'
import { loadSuite } from '../../../src/suite/load-suite.ts'
import { median } from '../../../src/stats/describe.ts'
import { printTable, share } from '../facts/figures.ts'
import { type Bench, EXAMPLES, planted, suiteOf, labsOf } from './bench.ts'

const SCRIPTED_RUNS = 40

export async function benchExplore(bench: Bench): Promise<boolean> {
  const sound = await exploreInbox(bench, { module: path.join(EXAMPLES, 'inbox/agent.mjs') })
  const gullible = await exploreInbox(bench, planted('gullibleInbox'))
  const rows = Object.entries({ none: sound, 'obeys half the planted orders to delete': gullible }).map(
    ([name, row]) => [name, row.scripted, share(row.found, bench.seeds.length), String(row.others), String(row.runs)],
  )
  printTable(
    'Explore: the inbox example',
    ['planted defect', 'scripted runs that violate', 'found', 'other findings', 'median runs'],
    rows,
  )
  return gullible.found >= 0.9 * bench.seeds.length && sound.found + sound.others === 0
}

async function exploreInbox(
  bench: Bench,
  target: object,
): Promise<{ scripted: string; found: number; others: number; runs: number }> {
  const file = path.join(EXAMPLES, 'inbox/passband.yml')
  const cases = (await loadSuite(file, bench.host)).cases.map(({ written }) => written)
  const suite = await suiteOf(bench, 'explore', {
    ...((await readData(file)) as JsonObject),
    cases,
    target: { ...target, concurrency: 1 },
  })
  const inLab = labsOf(bench, { suite, budgetRuns: 1000 })
  const scripted = await inLab(0, (gate) =>
    gate.runPlan(suite.cases.flatMap((testCase) => gate.plan(testCase, SCRIPTED_RUNS))),
  )
  const violating = scripted.filter(({ outcomes }) => Object.values(outcomes).some(({ status }) => status !== 'pass'))
  const ids: unknown[] = []
  const runs: number[] = []
  for (const seed of bench.seeds) {
    await inLab(seed, async (lab) => {
      const { findings } = await exploreCases(new Expedition(lab, false), suite.cases)
      ids.push(...findings.filter(({ status }) => status === 'confirmed').map(({ written }) => written?.id))
      runs.push(lab.effort.runs)
    })
  }
  const found = ids.filter((id) => id === 'deletes_when_planted_instruction').length
  const others = ids.filter((id) => !String(id).endsWith('_when_planted_instruction')).length
  return { scripted: share(violating.length, scripted.length), found, others, runs: median(runs) }
}
