import type { PooledCase } from '../domain/baseline.ts'
import type { RunRecord } from '../domain/run.ts'
import type { Tally } from '../domain/tally.ts'
import { flatEnvironment } from '../gate/environment.ts'

export interface Pooling {
  /** The case's slice moved, so its earlier runs describe another system. */
  refilled: boolean
  /** The metrics that shifted, whose earlier values would be reported against every later pull request. */
  shifted: ReadonlySet<string>
  secrets: readonly string[]
  now: string
}

/** The metrics that are read from a run's route. */
const OF_ROUTE = ['route', 'first_tool', 'tool']

/** A case's fresh runs, after those of its earlier runs that still count: the newest `baseline_runs` in all. */
export function poolCase(
  tally: Tally,
  earlier: PooledCase | undefined,
  { refilled, shifted, secrets, now }: Pooling,
): PooledCase {
  const { hash, property_hashes, target, sampling_policy, environment } = tally.case
  const fresh = tally.runs.filter(({ error }) => error === undefined || error === 'crash')
  const recorded = target.kind === 'recorded'
  const kept = earlier?.hash === hash && !refilled && !recorded ? stillValid(earlier, property_hashes, shifted) : []
  return {
    hash,
    property_hashes,
    runs: recorded ? fresh : withFresh(kept, fresh).slice(-sampling_policy.baseline_runs),
    caseOutcomes: tally.caseOutcomes,
    samples: tally.samples,
    environment: flatEnvironment(environment, secrets),
    updated_at: earlier && fresh.every(({ reused }) => reused?.whole) ? earlier.updated_at : now,
  }
}

/** A run that was given another's responses is no new sample, and takes that one's place. */
export function withFresh(earlier: readonly RunRecord[], fresh: readonly RunRecord[]): RunRecord[] {
  const heirs = new Map(fresh.flatMap((run) => (run.reused ? [[run.reused.of, run] as const] : [])))
  const placed = new Set<RunRecord>()
  const kept = earlier.flatMap((old): RunRecord[] => {
    const heir = heirs.get(old.id ?? '')
    if (!heir?.reused?.whole) return heir ? [] : [old]
    placed.add(heir)
    return [{ ...heir, spent_usd: old.spent_usd }]
  })
  return [...kept, ...fresh.filter((run) => !placed.has(run))]
}

function stillValid(earlier: PooledCase, hashes: Record<string, string>, shifted: ReadonlySet<string>): RunRecord[] {
  const routeShifted = OF_ROUTE.some((metric) => shifted.has(metric))
  return earlier.runs.map((run) => ({
    ...run,
    outcomes: Object.fromEntries(
      Object.entries(run.outcomes).filter(([id]) => earlier.property_hashes[id] === hashes[id]),
    ),
    metrics: Object.fromEntries(Object.entries(run.metrics).filter(([name]) => !shifted.has(name))),
    route: routeShifted ? undefined : run.route,
  }))
}
