import path from 'node:path'
import { updateAnchor } from '../../baseline/anchor.ts'
import { BASELINE_FILE, writeBaseline } from '../../baseline/baseline-file.ts'
import { metricHashes } from '../../baseline/current-metrics.ts'
import { updatePool } from '../../baseline/update-pool.ts'
import type { Result } from '../../domain/result.ts'
import { decide } from '../../gate/decide.ts'
import { erosion } from '../../gate/erosion.ts'
import { poolRates } from '../../gate/pool-rates.ts'
import { unwritable } from '../../redaction/unwritable.ts'
import { inWords } from '../../report/words/findings.ts'
import { snapshotOf } from '../../suite/snapshot.ts'
import type { Prepared } from './prepare.ts'
import type { Sampled } from './sample-job.ts'

const TREND_POINTS = 100

/** Pools a baseline job's runs and writes `baseline.json`, unless no case is left. Returns the result, which says so. */
export function storePool(
  { suite, options, writer, calibrated }: Prepared,
  { gate, ledger, unfinished }: Sampled,
  result: Result,
): Result {
  const earlier = options.baseline
  const { commit, branch } = result.origin
  const now = result.created_at
  const refilled = gate.refilled()
  const { cases, pending } = updatePool(suite, earlier, {
    tallies: ledger.tallies,
    refilled: refilled.cases,
    shifts: result.shifts,
    unfinished,
    now,
  })
  const summary = { cases: cases.size, refilled_slices: refilled.slices, pending_cases: pending.length }
  const unstored = { ...result, pool: { ...summary, stored: false, runs: 0, erosion: [] } }
  if (cases.size === 0) return unstored

  const pool = { commit, created_at: now, cases }
  const moved = options.moveAnchor === true
  const anchor = updateAnchor(earlier?.anchor, pool, suite.cases, moved)
  const trend = [...result.trend, { commit, created_at: now, rates: poolRates(suite, pool) }].slice(-TREND_POINTS)
  const file = path.join(options.out, BASELINE_FILE)
  try {
    writeBaseline(
      file,
      {
        ...pool,
        suite: suite.name,
        branch,
        pending,
        metric_hashes: metricHashes(suite),
        snapshot: snapshotOf(suite),
        anchor,
        trend,
        calibrations: calibrated?.stored,
      },
      writer,
    )
  } catch (error) {
    const { message, remedy } = unwritable(file, error)
    const reason = {
      verdict: 'error',
      kind: 'baseline_not_stored',
      message: `The baseline was not stored. ${message}`,
      remedy,
    } as const
    return { ...unstored, ...inWords(decide('baseline', [...result.reasons, reason, ...result.warnings])) }
  }
  return {
    ...result,
    trend,
    pool: {
      ...summary,
      stored: true,
      runs: [...cases.values()].reduce((sum, { runs }) => sum + runs.length, 0),
      anchor: { commit: anchor.commit, created_at: anchor.created_at, moved },
      erosion: earlier?.anchor && !moved ? erosion(suite, pool, anchor) : [],
    },
  }
}
