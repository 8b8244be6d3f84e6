import type { Result } from '../../../src/domain/result.ts'
import type { CheckedRun } from '../../../src/domain/run.ts'

const FIRST_RUNS = 2
const FIVE_POINTS = 0.05 + 1e-9

/** The usual hand-made gate: block if, on the job's first runs, any slice is over five points below its baseline. */
export function fivePointRule(result: Result, runs: CheckedRun[]): { blocks: boolean; slice: string; change: number } {
  const rated = result.properties.filter(({ severity, enforced }) => severity === 'distributional' && enforced)
  const passes = ({ outcomes }: CheckedRun): boolean => rated.every(({ id }) => outcomes[id]?.status !== 'fail')

  const changes = result.slices.flatMap(({ slice, property, baseline }) => {
    if (property !== '*' || !baseline) return []
    const ids = new Set(result.cases.filter(({ slices }) => slices.includes(slice)).map(({ id }) => id))
    const first = runs.filter(({ case_id, run }) => ids.has(case_id) && run <= FIRST_RUNS)
    return first.length === 0 ? [] : [{ slice, change: first.filter(passes).length / first.length - baseline.rate }]
  })
  const [worst] = changes.toSorted((a, b) => a.change - b.change)
  if (!worst) throw new Error('No slice was compared with the baseline.')
  return { ...worst, blocks: worst.change < -FIVE_POINTS }
}
