import type { Verdict } from '../domain/decision.ts'
import type { JobFinding } from '../domain/findings.ts'
import type { Result } from '../domain/result.ts'

export interface Decided {
  verdict: Verdict
  exitCode: 0 | 1 | 3
  /** The deciding one first. */
  reasons: Exclude<JobFinding, { verdict?: undefined }>[]
  warnings: JobFinding[]
}

const EXIT_CODES = { pass: 0, block: 1, error: 3 } as const
/** These rest on rates, which mean little while evidence is missing. */
const REGRESSIONS = new Set(['regression', 'case_regression', 'metric_regression'])

/**
 * The verdict and the exit code of a job, from all that it found. A violation comes first, then missing evidence, then
 * a floor, then a regression. Findings of equal rank keep their order.
 */
export function decide(job: Result['job'], findings: readonly JobFinding[]): Decided {
  const told = withoutRepeats(findings)
  const reasons = told.filter((one) => one.verdict !== undefined).toSorted((a, b) => rankOf(a) - rankOf(b))
  // A regression is already merged when a baseline job sees it, and does not fail that job.
  const failing = job === 'check' ? reasons : reasons.filter(({ kind }) => !REGRESSIONS.has(kind))
  return {
    verdict: reasons[0]?.verdict ?? 'pass',
    exitCode: EXIT_CODES[failing[0]?.verdict ?? 'pass'],
    reasons,
    warnings: told.filter((one) => one.verdict === undefined),
  }
}

/** On the base branch a missed floor is already merged too, and the pull requests that touch its cases show it. */
export function failsWorkflow({ job, reasons }: Pick<Result, 'job' | 'reasons'>): boolean {
  const counted = job === 'check' ? reasons : reasons.filter(({ kind }) => kind !== 'floor')
  return decide(job, counted).exitCode !== 0
}

function rankOf({ kind, verdict }: JobFinding): number {
  if (verdict === 'error') return 2
  if (kind === 'floor') return 3
  if (REGRESSIONS.has(kind)) return 4
  return kind === 'violation' ? 0 : 1
}

/** The gate knows that the budget ended. The job, which speaks first, knows which limit it was. */
function withoutRepeats(findings: readonly JobFinding[]): JobFinding[] {
  const isCostUnknown = findings.some(({ kind }) => kind === 'budget_cost_unknown')
  const tooSmall = findings.find(({ kind }) => kind === 'budget_too_small')
  return findings.filter((one) => {
    if (one.kind === 'budget_too_small') return !isCostUnknown && one === tooSmall
    return one.kind !== 'budget_ended' || !isCostUnknown
  })
}
