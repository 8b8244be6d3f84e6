import type { Notice } from '../../domain/notice.ts'
import type { RunRecord } from '../../domain/run.ts'
import { plural } from '../../domain/text.ts'
import type { Comparison } from '../comparison.ts'
import { completedRuns } from '../outcomes.ts'
import { isRecorded } from '../planned-runs.ts'

const FEWEST_CASES = 5
const NEARLY_ALL = 0.9
/** A first answer at least this slow, and repeats this many times quicker, is what a cache looks like. */
const SLOW_MS = 200
const SPEED_UP = 10

export const CACHE_REMEDY =
  "Turn the response cache off for these runs, or add the request's `run` or `seed` to its key: copies of one reply are not evidence."

/** Equal replies alone prove nothing, since a system may be deterministic. There must be a second sign. */
export function cachedRuns(comparisons: readonly Comparison[]): Notice[] {
  const cases = comparisons
    .filter(({ tally }) => !isRecorded(tally.case) && tally.case.environment.mode !== 'replay')
    .map(({ tally, pooled }) => ({ runs: completedRuns(tally.runs), pooled }))
    .filter(({ runs }) => runs.length > 1)
  const copied = cases.filter(({ runs }) => lengthsIn(runs) === 1)
  if (copied.length < FEWEST_CASES || copied.length < NEARLY_ALL * cases.length) return []

  const isMost = (count: number): boolean => count >= FEWEST_CASES && count >= copied.length / 2
  const variedBefore = copied.filter(
    ({ pooled }) => pooled && lengthsIn(pooled.runs) > Math.max(2, pooled.runs.length / 2),
  )
  const spedUp = copied.filter(({ runs }) => speedsUp(runs))
  if (!isMost(variedBefore.length) && !isMost(spedUp.length)) return []
  const sign = isMost(spedUp.length) ? 'the repeats came back at once' : 'they varied in the baseline'
  const message = `The runs look cached: in ${plural(copied.length, 'case')} all replies have the same length, and ${sign}.`
  return [{ kind: 'cached_runs', message, remedy: CACHE_REMEDY }]
}

function lengthsIn(runs: readonly RunRecord[]): number {
  const lengths = new Set(runs.map(({ metrics }) => metrics.output_chars))
  lengths.delete(undefined)
  return lengths.size
}

function speedsUp(runs: readonly RunRecord[]): boolean {
  const [first, last] = [runs[0]!.metrics.latency_ms, runs.at(-1)!.metrics.latency_ms]
  return typeof first === 'number' && typeof last === 'number' && first >= SLOW_MS && last * SPEED_UP <= first
}
