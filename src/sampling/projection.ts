import type { Case } from '../domain/case.ts'
import type { RunRecord } from '../domain/run.ts'

export type CostOfRun = (testCase: Case) => number | undefined

/** The mean cost of a case's earlier runs, or else that of all the earlier runs. */
export function costFrom(earlier: ReadonlyMap<string, { runs: RunRecord[] }> | undefined): CostOfRun {
  const means = new Map<string, number>()
  for (const [id, { runs }] of earlier ?? []) {
    const mean = meanOf(runs.flatMap((run) => run.spent_usd ?? []))
    if (mean !== undefined) means.set(id, mean)
  }
  const overall = meanOf([...means.values()])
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
    if (testCase.target.kind === 'recorded') continue
    runs += runsOf(testCase)
    costUsd += runsOf(testCase) * (costOf(testCase) ?? Number.NaN)
  }
  return { runs, cost_usd: Number.isNaN(costUsd) ? null : costUsd }
}

function meanOf(values: number[]): number | undefined {
  return values.length === 0 ? undefined : values.reduce((sum, value) => sum + value, 0) / values.length
}
