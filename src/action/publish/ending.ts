import type { Verdict } from '../../domain/decision.ts'
import type { Problem } from '../../domain/problem.ts'
import type { Result } from '../../domain/result.ts'

/** What a step has to tell: a result, or why there is none. */
export type Ending = { result: Result } | { problems: Problem[] }

/** Without a result it is `error`, so that a later step cannot take it for a pass. */
export function verdictOf(ending: Ending): Verdict {
  return 'result' in ending ? ending.result.verdict : 'error'
}
