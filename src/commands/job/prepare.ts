import { randomInt } from 'node:crypto'
import { withCurrentMetrics } from '../../baseline/current-metrics.ts'
import { outdatedCases } from '../../baseline/update-pool.ts'
import type { Baseline } from '../../domain/baseline.ts'
import type { Case } from '../../domain/case.ts'
import { hashOf } from '../../domain/hash.ts'
import type { Host } from '../../domain/host.ts'
import { UsageError } from '../../domain/problem.ts'
import type { Result } from '../../domain/result.ts'
import type { Selection } from '../../domain/selection.ts'
import type { Suite } from '../../domain/suite.ts'
import { code } from '../../domain/text.ts'
import { LATENCY } from '../../gate/metric-test.ts'
import { createRedactor, type Redactor } from '../../redaction/redactor.ts'
import { createWriter, type Writer } from '../../redaction/writer.ts'
import { select } from '../../suite/select.ts'
import type { Calibrated } from '../calibrate/calibration.ts'
import type { JobOptions } from '../job.ts'
import { type Interrupted, interruptedJob } from './journal.ts'
import { withoutKeys } from './reuse.ts'

/** What is settled before a job's first run. */
export interface Prepared {
  kind: Result['job']
  suite: Suite
  options: JobOptions
  host: Host
  selection: Selection
  seed: number
  startedAt: Date
  redactor: Redactor
  writer: Writer
  /** With `--resume`. */
  interrupted?: Interrupted
  /** Set once the properties that name labels have been held against them. */
  calibrated?: Calibrated
}

export function randomSeed(): number {
  return randomInt(1_000_000_000)
}

export async function prepare(
  kind: Result['job'],
  loaded: Suite,
  asked: JobOptions,
  entry: Host,
  choose = selectFor,
): Promise<Prepared> {
  const startedAt = entry.now()
  // A stored response comes at once, and a recording must be of today's model.
  const options = { ...asked, reuse: asked.reuse && !asked.record && !Object.hasOwn(loaded.gate.metrics, LATENCY) }
  refuseForeign(loaded, options.baseline)
  const { suite, host } = await withoutKeys(loaded, options, entry)
  const selection = choose(kind, suite, options)
  const interrupted = options.resume ? await interruptedJob(kind, suite, options) : undefined
  const redactor = await createRedactor(suite)
  const cases = selection.cases.map((testCase) =>
    withRuns(options.record ? madeLive(testCase) : testCase, options.runs),
  )
  return {
    kind,
    suite,
    options: { ...options, baseline: options.baseline && (await asSeenBy(suite, options.baseline)) },
    interrupted,
    host,
    selection: { ...selection, cases },
    seed: interrupted?.seed ?? options.seed ?? randomSeed(),
    startedAt,
    redactor,
    writer: createWriter(redactor),
  }
}

function refuseForeign({ name, cases, file }: Suite, baseline: Baseline | undefined): void {
  if (!baseline || baseline.suite === name || cases.some(({ id }) => baseline.cases.has(id))) return
  throw new UsageError({
    place: { file },
    message: `The baseline is that of the suite ${code(baseline.suite)}, and has no case in common with ${code(name)}.`,
    remedy: 'Give each suite a baseline of its own.',
  })
}

async function asSeenBy(suite: Suite, stored: Baseline): Promise<Baseline> {
  const baseline = withCurrentMetrics(stored, suite)
  const hasCrash = [...baseline.cases.values()].some(({ runs }) => runs.some(({ error }) => error === 'crash'))
  return hasCrash
    ? (await import('../../suite/current-severities.ts')).withCurrentSeverities(baseline, suite)
    : baseline
}

/** A baseline job also runs what an earlier one left undone, and after a change, whatever the pool no longer covers. */
function selectFor(kind: Result['job'], suite: Suite, { selection, baseline }: JobOptions): Selection {
  if (kind === 'check' || !baseline) return select(suite, selection)
  const outdated = selection.changes ? outdatedCases(suite, baseline) : []
  return select(suite, {
    ...selection,
    pending: [...new Set([...(selection.pending ?? []), ...baseline.pending, ...outdated])],
  })
}

/** While it is recorded, a case that is otherwise replayed has live runs, which the baseline's copies cannot be held against. */
function madeLive(testCase: Case): Case {
  return testCase.environment.mode === 'replay' ? { ...testCase, hash: hashOf([testCase.hash, 'live']) } : testCase
}

function withRuns(testCase: Case, least: number | undefined): Case {
  if (least === undefined) return testCase
  const { runs, max_runs: maxRuns, baseline_runs: baselineRuns } = testCase.sampling_policy
  const policy = {
    runs: Math.max(runs, least),
    max_runs: Math.max(maxRuns, least),
    baseline_runs: Math.max(baselineRuns, least),
  }
  return { ...testCase, sampling_policy: policy }
}
