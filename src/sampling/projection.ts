import type { Case } from '../domain/case.ts'
import type { RunRecord } from '../domain/run.ts'
import { isRecorded } from '../gate/planned-runs.ts'
import { mean } from '../stats/describe.ts'

export type CostOfRun = (testCase: Case) => number | undefined

/** The mean cost of a case's earlier runs, or else that of all the earlier runs. */
export function costFrom(earlier: ReadonlyMap<string, { runs: RunRecord[] }> | undefined): CostOfRun {
  const means = new Map<string, number>()
  for (const [id, { runs }] of earlier ?? []) {
    const costs = runs.flatMap((run) => run.spent_usd ?? [])
    if (costs.length > 0) means.set(id, mean(costs))
  }
  const overall = means.size > 0 ? mean([...means.values()]) : undefined
  return ({ id }) => means.get(id) ?? overall
}

/** The runs of a design, and their cost, which is null if that of any run is unknown. Recorded cases make none. */
export function project(
  cases: Case[],
  runsOf: (testCase: Case) => number,
  costOf: CostOfRun,
): { runs: number; cost_usd: number | null } {
  let runs = 0
  let costUsd = 0
  for (const testCase of cases) {
    if (isRecorded(testCase)) continue
    runs += runsOf(testCase)
    costUsd += runsOf(testCase) * (costOf(testCase) ?? Number.NaN)
  }
  return { runs, cost_usd: Number.isNaN(costUsd) ? null : costUsd }
}
