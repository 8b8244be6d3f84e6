import path from 'node:path'
import { updateAnchor } from '../../baseline/anchor.ts'
import { BASELINE_FILE, writeBaseline } from '../../baseline/baseline-file.ts'
import { metricHashes } from '../../baseline/current-metrics.ts'
import { runsFileOf } from '../../baseline/run-store.ts'
import { isSound, updatePool } from '../../baseline/update-pool.ts'
import type { Baseline } from '../../domain/baseline.ts'
import type { Rows } from '../../domain/decision.ts'
import type { JobFinding } from '../../domain/findings.ts'
import type { Result } from '../../domain/result.ts'
import { erosion } from '../../gate/erosion.ts'
import { poolRates } from '../../gate/pool-rates.ts'
import { unwritable } from '../../redaction/unwritable.ts'
import { snapshotOf } from '../../suite/snapshot.ts'
import type { Sampled } from './sample-job.ts'
import type { Work } from './work.ts'

const TREND_POINTS = 100

/** Pools a baseline job's runs, and writes `baseline.json` and its runs, unless no case is left. */
export async function storePool(
  { job, stores, remembering }: Work,
  { gate, tallies, reference, unfinished, missed }: Sampled,
  { shifts }: Rows,
): Promise<{ rows: Partial<Pick<Result, 'pool' | 'trend'>>; findings: JobFinding[] }> {
  const { suite, options, writer, calibrated, host } = job
  const earlier = options.baseline && { ...options.baseline, ...reference.pool }
  const { commit, branch } = options.origin ?? {}
  const now = host.now().toISOString()
  const refilled = gate.refilled()
  const { cases, pending } = updatePool(suite, earlier, { tallies, refilled: refilled.cases, shifts, unfinished, now })
  const summary = { cases: cases.size, refilled_slices: refilled.slices, pending_cases: pending.length }
  const unstored = { pool: { ...summary, stored: false, runs: 0, erosion: [] } }

  const ran = tallies.filter(({ runs }) => runs.length > 0)
  const unsound = ran.filter((tally) => !isSound(tally, suite.gate.max_error_rate)).length
  const isLost = cases.size === 0 || unsound > suite.gate.max_error_rate * ran.length
  const findings: JobFinding[] = isLost ? [{ kind: 'nothing_stored', verdict: 'error', unsound }] : []
  if (cases.size === 0) return { rows: unstored, findings }

  const pool = { commit, created_at: now, cases }
  const moved = options.moveAnchor === true
  const anchor = updateAnchor(earlier?.anchor, pool, suite.cases, moved)
  const trend = [
    ...(earlier?.trend ?? []),
    { commit, created_at: now, ...poolRates(suite, pool), moved: refilled.slices },
  ].slice(-TREND_POINTS)
  const baseline: Baseline = {
    ...pool,
    suite: suite.name,
    branch,
    pending,
    metric_hashes: metricHashes(suite),
    snapshot: snapshotOf(suite),
    anchor,
    trend,
    calibrations: calibrated?.stored,
  }
  const file = path.join(options.out, BASELINE_FILE)
  try {
    writeBaseline(file, baseline, writer)
  } catch (error) {
    const { message, remedy } = unwritable(file, error)
    const reason = { kind: 'baseline_not_stored', message: `The baseline was not stored. ${message}`, remedy }
    return { rows: unstored, findings: [{ ...reason, verdict: 'error' }] }
  }
  await stores.packBaseline(runsFileOf(file), baseline, remembering.journal, missed)
  const stored = {
    ...summary,
    stored: true,
    runs: [...cases.values()].reduce((sum, { runs }) => sum + runs.length, 0),
    anchor: { commit: anchor.commit, created_at: anchor.created_at, moved },
    erosion: earlier?.anchor && !moved ? erosion(suite, pool, anchor) : [],
  }
  return { rows: { trend, pool: stored }, findings }
}
