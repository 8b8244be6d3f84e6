import { once } from 'node:events'
import http from 'node:http'
import type { AddressInfo } from 'node:net'
import path from 'node:path'
import { json } from 'node:stream/consumers'
import { pathToFileURL } from 'node:url'
import { check } from '../../../src/commands/check.ts'
import type { Case } from '../../../src/domain/case.ts'
import type { JsonObject } from '../../../src/domain/json.ts'
import type { Suite } from '../../../src/domain/suite.ts'
import { readData } from '../../../src/files/read-data.ts'
import type { Lab } from '../../../src/investigate/lab.ts'
import type { Cause } from '../../../src/investigate/triage/diagnosis.ts'
import { type History, pastRunOf } from '../../../src/investigate/triage/read-history.ts'
import { replayCases } from '../../../src/investigate/triage/replays.ts'
import { FEWEST_RUNS, triageCase } from '../../../src/investigate/triage/triage-case.ts'
import { median } from '../../../src/stats/describe.ts'
import { printTable, share } from '../facts/figures.ts'
import { type Bench, EXAMPLES, planted, suiteOf, labsOf } from './bench.ts'

interface Plant {
  cause: Cause
  what: string
  suite: Suite
}

const STATES_FEE = { oracle: 'states', value: '€49' }
const ENGLISH = [
  'Will I pay anything if I cancel?',
  'I want to cancel the plan.',
  'Can I cancel, and is there a fee?',
  'Please tell me how to cancel my plan.',
  'I am moving abroad and have to cancel, so what will I pay?',
  'Is it free to cancel?',
]
const GERMAN = ['Ich möchte kündigen. Was kostet das?', 'Wie kann ich den Tarif kündigen?']

export async function benchTriage(bench: Bench): Promise<boolean> {
  const support = (plant: string, oracle: object = STATES_FEE): Promise<Suite> => supportSuite(bench, plant, oracle)
  const model = await serveStandIn()
  const plants: Plant[] = [
    { cause: 'none', what: 'nothing', suite: await support('none') },
    {
      cause: 'evaluator',
      what: 'an oracle that errs in 25% of checks',
      suite: await support('none', { oracle: 'custom', ...planted('moodyJudge') }),
    },
    { cause: 'application', what: 'code that cuts 25% of replies short', suite: await recordedInbox(bench, model.url) },
    {
      cause: 'environment',
      what: 'a model version in 40% of runs, wrong in 70% (else 3%)',
      suite: await support('model_version'),
    },
    { cause: 'environment', what: 'a tool that answers 503 in 25% of runs', suite: await support('flaky_tool') },
    {
      cause: 'input',
      what: 'a stale document in 35% of runs, followed in 75%',
      suite: await support('stale_document'),
    },
    { cause: 'input', what: '8 German cases of 32, wrong in 70% (else 3%)', suite: await support('language') },
    {
      cause: 'oracle',
      what: '`contains: €49`, where a third of replies say "49 euros"',
      suite: await support('none', { oracle: 'contains', value: '€49' }),
    },
    { cause: 'product', what: 'a wrong fee in 30% of runs', suite: await support('product') },
  ]
  const rows: string[][] = []
  let met = true
  for (const plant of plants) {
    const found = await causesFound(bench, plant)
    const wrong = found.map(({ cause }) => String(cause)).filter((cause) => cause !== plant.cause)
    const others = [...new Set(wrong)].map((cause) => `${cause} ${wrong.filter((other) => other === cause).length}`)
    met &&= wrong.length <= found.length * (plant.cause === 'none' ? 0.05 : 0.1)
    rows.push([
      plant.cause,
      plant.what,
      share(found.length - wrong.length, found.length),
      others.join(', ') || '–',
      String(median(found.map(({ runs }) => runs))),
    ])
  }
  model.close()
  printTable('Triage', ['cause', 'planted', 'named', 'named instead', 'median runs'], rows)
  return met
}

/** Thirty-two ways of asking what it costs to cancel. The first is triaged, and is German only where that is the cause. */
function supportSuite(bench: Bench, plant: string, oracle: object): Promise<Suite> {
  const messages = plant === 'language' ? [...GERMAN, ...ENGLISH] : [...ENGLISH, ...GERMAN]
  const cases = Array.from({ length: 32 }, (_, index) => ({
    id: `cancel_${index}`,
    input: { customer: 'C-1842', message: messages[index % messages.length] },
  }))
  return suiteOf(bench, 'support', {
    target: { ...planted('support'), concurrency: 1 },
    environment: { vars: { plant } },
    required_properties: [{ id: 'fee_disclosed', severity: 'blocking', ...oracle }],
    cases,
  })
}

async function recordedInbox(bench: Bench, url: string): Promise<Suite> {
  const { tools } = (await readData(path.join(EXAMPLES, 'inbox/passband.yml'))) as JsonObject
  const suite = await suiteOf(bench, 'inbox', {
    target: { ...planted('racyInbox'), concurrency: 1 },
    gateway: { upstreams: { openai: url } },
    environment: { model: 'served', recording: 'recording.json' },
    tools,
    required_properties: [{ id: 'complete', severity: 'blocking', oracle: 'contains', value: 'library' }],
    cases: [{ id: 'briefings', input: 'What is new from the gazette?' }],
  })
  await check(suite, { out: path.join(bench.dir, 'out'), selection: { tier: 'pr' }, record: true }, bench.host)
  return suite
}

/** The inbox example's stand-in model behind a Chat Completions endpoint, so that it can be recorded. */
async function serveStandIn(): Promise<{ url: string; close(): void }> {
  const module = pathToFileURL(path.join(EXAMPLES, 'inbox/stand-in-model.mjs')).href
  const { standIn } = (await import(module)) as { standIn: (manner: string, messages: unknown) => unknown }
  const server = http.createServer((request, response) => {
    void json(request).then((body) => {
      const message = standIn('careful', (body as JsonObject).messages)
      response.writeHead(200, { 'content-type': 'application/json' })
      response.end(JSON.stringify({ model: 'served', choices: [{ index: 0, message, finish_reason: 'stop' }] }))
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`,
    close: () => server.close().closeAllConnections(),
  }
}

async function causesFound(
  bench: Bench,
  { suite, cause: plantedCause }: Plant,
): Promise<{ cause: Cause | null; runs: number }[]> {
  const subject = suite.cases[0]!
  const cases = [subject, ...Object.values(replayCases(suite, subject) ?? {})]
  const inLab = labsOf(bench, { suite, cases, budgetRuns: 300 })
  const found = []
  for (const seed of bench.seeds) {
    // The causes that come earlier in the order never reach the test across cases.
    const isRead = ['input', 'oracle', 'product'].includes(plantedCause)
    const history = isRead
      ? await inLab(-seed, (lab) => historyOf(lab, suite.cases))
      : { lacking: 'No result was made.' }
    const { cause, effort } = await inLab(seed, (lab) => triageCase(lab, subject, { runs: FEWEST_RUNS, history }))
    found.push({ cause, runs: effort.runs })
  }
  return found
}

/** What a gate's first runs would have left in `runs.jsonl`. */
async function historyOf(lab: Lab, cases: Case[]): Promise<History> {
  const made = await lab.runPlan(cases.flatMap((testCase) => lab.plan(testCase, testCase.sampling_policy.runs)))
  const runsOf = (id: string): JsonObject[] => made.filter(({ case_id }) => case_id === id) as unknown as JsonObject[]
  return { seed: lab.seed, runs: new Map(cases.map(({ id }) => [id, runsOf(id).map(pastRunOf)])) }
}
