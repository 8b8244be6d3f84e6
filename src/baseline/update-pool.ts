import type { Baseline, PooledCase } from '../domain/baseline.ts'
import { ALL, type Case } from '../domain/case.ts'
import type { Shift } from '../domain/decision.ts'
import type { Suite } from '../domain/suite.ts'
import type { Tally } from '../domain/tally.ts'
import { poolCase } from './pool-case.ts'

export interface FreshRuns {
  tallies: Tally[]
  /** The cases whose slice moved. */
  refilled: ReadonlySet<string>
  shifts: Shift[]
  /** The cases that the budget left short of the runs that they were due. */
  unfinished: ReadonlySet<string>
  now: string
}

/** The pool after a baseline job. Cases that did not run, or ended in errors, keep their earlier runs. */
export function updatePool(
  suite: Suite,
  earlier: Baseline | undefined,
  fresh: FreshRuns,
): Pick<Baseline, 'cases' | 'pending'> {
  const tallies = new Map(fresh.tallies.map((tally) => [tally.case.id, tally]))
  const wasPending = new Set(earlier?.pending)
  const cases = new Map<string, PooledCase>()
  const pending: string[] = []
  for (const testCase of suite.cases) {
    const { id } = testCase
    const old = earlier?.cases.get(id)
    const tally = tallies.get(id)
    if (tally && isSound(tally, suite.gate.max_error_rate)) {
      cases.set(
        id,
        poolCase(tally, old, {
          refilled: fresh.refilled.has(id),
          shifted: shiftedIn(testCase, fresh.shifts),
          secrets: suite.secrets,
          now: fresh.now,
        }),
      )
      if (fresh.unfinished.has(id) || (fresh.refilled.has(id) && lacksRefill(tally))) pending.push(id)
    } else {
      if (old) cases.set(id, old)
      if (tally || wasPending.has(id)) pending.push(id)
    }
  }
  return { cases, pending }
}

/** A job that ends early never orders the refill, although the case's earlier runs are dropped. */
function lacksRefill({ case: { target, sampling_policy: policy }, runs }: Tally): boolean {
  return target.kind !== 'recorded' && runs.length < policy.baseline_runs
}

/** The cases that the baseline lacks, or holds for another version of them or of one of their properties. */
export function outdatedCases(suite: Suite, baseline: Baseline): string[] {
  const isCurrent = ({ id, hash, property_hashes: hashes }: Case): boolean => {
    const pooled = baseline.cases.get(id)
    return (
      pooled?.hash === hash &&
      Object.entries(hashes).every(([property, own]) => pooled.property_hashes[property] === own)
    )
  }
  return suite.cases.filter((testCase) => !isCurrent(testCase)).map(({ id }) => id)
}

/** Whether few enough of the runs, and of each enforced property's checks, ended in error. */
export function isSound({ case: testCase, runs }: Tally, maxErrorRate: number): boolean {
  const errors = runs.filter((run) => run.error).length
  const tooMany = (count: number): boolean => count === runs.length || count / runs.length > maxErrorRate
  if (tooMany(errors)) return false
  return !testCase.properties.some(
    ({ id, enforce }) => enforce && tooMany(runs.filter((run) => run.outcomes[id] === 'error').length),
  )
}

function shiftedIn({ slices }: Case, shifts: Shift[]): Set<string> {
  const here = shifts.filter(({ slice, kind }) => kind !== 'new_category' && (slice === ALL || slices.includes(slice)))
  // Latency differs from job to job, and a pool that spans several jobs shows that best.
  return new Set(here.map(({ metric }) => metric).filter((metric) => metric !== 'latency_ms'))
}
