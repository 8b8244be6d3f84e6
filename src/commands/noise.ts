import path from 'node:path'
import { ALL, type Case } from '../domain/case.ts'
import { hashOf } from '../domain/hash.ts'
import type { Host } from '../domain/host.ts'
import { asText } from '../domain/json.ts'
import type { Notice } from '../domain/notice.ts'
import type { CheckedRun, Run } from '../domain/run.ts'
import type { SelectionRequest } from '../domain/selection.ts'
import type { Suite } from '../domain/suite.ts'
import { formatCount, plural } from '../domain/text.ts'
import { decide } from '../gate/decide.ts'
import { createGate } from '../gate/gate.ts'
import { isRecorded } from '../gate/planned-runs.ts'
import { sliceNoise, type SliceNoise } from '../gate/slice-noise.ts'
import { unwritable } from '../redaction/unwritable.ts'
import { CACHE_REMEDY, inWords } from '../report/words/findings.ts'
import { createMeter } from '../sampling/budget.ts'
import { Sides } from '../sampling/collect.ts'
import type { Ledger } from '../sampling/ledger.ts'
import { costFrom, project } from '../sampling/projection.ts'
import { sum } from '../stats/describe.ts'
import { budgetReasons } from './job/budget.ts'
import { prepare, type Prepared } from './job/prepare.ts'

const NOISE_FILE = 'noise.json'

export interface NoiseOptions {
  out: string
  selection: SelectionRequest
  /** Of each case. */
  runs: number
  /** The drop in a slice's rate, as a share, to size the runs for. */
  drop: number
  seed?: number
}

export interface PricedNoise extends SliceNoise {
  /** With `needs`: the runs of the slice in a job that tops it up fully, and those that fill its pool. */
  cost: { job: Price; pool: Price } | null
}

type Price = ReturnType<typeof project>

/** `noise.json`. */
export interface Noise {
  format: 1
  seed: number
  runs: number
  cost_usd: number | null
  drop: number
  slices: PricedNoise[]
  /** What keeps the figures from being trusted. */
  errors: Notice[]
  warnings: Notice[]
}

/** Runs the unchanged system repeatedly, and works out what the gate can and cannot show of it. */
export async function measureNoise(suite: Suite, options: NoiseOptions, host: Host): Promise<Noise> {
  const job = await prepare(
    'baseline',
    suite,
    { out: options.out, selection: options.selection, seed: options.seed },
    host,
  )
  const { ledger, errors, warnings, budgetEnded } = await repeatRuns(job, options.runs)
  const { tallies } = ledger
  const { rows, findings } = createGate({ suite, tallies, job: 'baseline', now: job.startedAt }).assess({ budgetEnded })
  const decision = inWords(decide('baseline', findings))
  const saidAlready = new Set(['budget_ended', ...warnings.map(({ kind }) => kind)])

  const costOf = costFrom(new Map(tallies.map((tally) => [tally.case.id, tally])))
  const priced = (row: SliceNoise): PricedNoise => {
    const cases = job.selection.cases.filter(({ slices }) => row.slice === ALL || slices.includes(row.slice))
    const price = (runs: number): Price => project(cases, () => runs, costOf)
    return { ...row, cost: row.needs && { job: price(row.needs.max_runs), pool: price(row.needs.baseline_runs) } }
  }
  const noise: Noise = {
    format: 1,
    seed: job.seed,
    runs: rows.runs,
    cost_usd: ledger.spent().cost_usd,
    drop: options.drop,
    slices: sliceNoise(suite, tallies, options.drop).map(priced),
    errors: [...errors, ...decision.reasons.filter(({ verdict }) => verdict === 'error')],
    warnings: [...warnings, ...decision.warnings.filter(({ kind }) => !saidAlready.has(kind))],
  }

  const file = path.join(options.out, NOISE_FILE)
  try {
    job.writer.json(file, noise)
  } catch (error) {
    const { message, remedy } = unwritable(file, error)
    noise.errors.push({ kind: 'unwritten', message, remedy })
  }
  return noise
}

interface Repeated {
  ledger: Ledger
  budgetEnded: boolean
  errors: Notice[]
  warnings: Notice[]
}

async function repeatRuns({ suite, selection, host, redactor, seed }: Prepared, runs: number): Promise<Repeated> {
  const meter = createMeter(suite.budget, host)
  const copies = watchForCopies()
  const log = (run: CheckedRun, testCase: Case): void => copies.see(testCase, run)
  const sides = new Sides({ suite, host, redactor, meter }, seed)
  const side = sides.add({ name: 'noise', cases: selection.cases, log })
  const orders = side.ledger.tallies.flatMap((tally) => (isRecorded(tally.case) ? [] : { tally, upTo: runs }))
  try {
    await side.open()
    await side.checkRecorded()
    await sides.collect([{ side, orders, stage: 'repeats' }])
    await side.checkCases()
  } finally {
    await sides.close()
  }

  const { ledger } = side
  const ended = meter.ended()
  const short = ended ? [cutShort(sum(orders.map(({ tally }) => tally.runs.length)), orders.length * runs)] : []
  const told = (await side.findings()).filter((finding) => !('verdict' in finding))
  const warnings = [...told, ...copies.warnings(), ...short]
  return { ledger, budgetEnded: ended !== undefined, errors: budgetReasons(ended, suite.budget, true), warnings }
}

function cutShort(done: number, planned: number): Notice {
  return {
    kind: 'budget_ended',
    message: `The budget ended after ${formatCount(done)} of ${plural(planned, 'run')}, so the figures are rougher.`,
    remedy: 'Raise `budget`, or measure one slice at a time with `--slice`.',
  }
}

/** A label or a number may well be the same every time. A model seldom repeats this many characters. */
const PROSE_CHARS = 40
const MOST_CASES = 0.8

interface Seen {
  digest: string
  runs: number
  varies: boolean
  isProse: boolean
}

/** Tells whether the repeats of a case are copies of one reply, without keeping the replies. */
function watchForCopies(): { see(testCase: Case, run: Run): void; warnings(): Notice[] } {
  const cases = new Map<string, Seen>()
  return {
    see(testCase, { error, output, tool_calls: calls }) {
      if (error || isRecorded(testCase) || testCase.environment.mode === 'replay') return
      const digest = hashOf([output, calls?.map((call) => [call.name, call.arguments])])
      const seen = cases.get(testCase.id) ?? {
        digest,
        runs: 0,
        varies: false,
        isProse: asText(output).length >= PROSE_CHARS,
      }
      cases.set(testCase.id, { ...seen, runs: seen.runs + 1, varies: seen.varies || digest !== seen.digest })
    },
    warnings() {
      const repeated = [...cases.values()].filter(({ runs }) => runs > 1)
      const copied = repeated.filter(({ varies }) => !varies)
      const copiedProse = copied.filter(({ isProse }) => isProse).length
      if (copied.length === 0 || (copied.length < repeated.length && copiedProse < MOST_CASES * repeated.length))
        return []
      const where = `${formatCount(copied.length)} of ${plural(repeated.length, 'case')}`
      const message = `The runs look cached: in ${where}, every reply was the same. Unless the system is deterministic, these figures are too good.`
      return [{ kind: 'cached_runs', message, remedy: CACHE_REMEDY }]
    },
  }
}
