import type { Result } from '../../domain/result.ts'
import { clip } from '../../domain/text.ts'
import type { Stamp } from '../../github/comment/stamp.ts'

/** A stamp that grew too large to read back would wipe the record. */
const NAME_CHARS = 200

/** One attempt of the workflow run that tests a commit. */
export type Try = Pick<Stamp, 'run_id' | 'run_attempt' | 'commit'>

export function isSameTry(stamp: Stamp | undefined, current: Try): boolean {
  return stamp?.run_id === current.run_id && stamp.run_attempt === current.run_attempt
}

/**
 * The number of this try at its commit, and the violations of the earlier ones. A new run at the same commit counts
 * as a re-run does, or closing and reopening a pull request would wipe the record.
 */
export function attemptAfter(stamp: Stamp | undefined, current: Try): Stamp {
  if (stamp?.commit !== current.commit) return { ...current, attempt: current.run_attempt, violations: [] }
  const attempt = isSameTry(stamp, current) ? stamp.attempt : Math.max(current.run_attempt, stamp.attempt + 1)
  return { ...current, attempt, violations: stamp.violations.filter((violation) => violation.attempt < attempt) }
}

export function withViolations(stamp: Stamp, result: Result): Stamp {
  const own = result.violations
    .filter(({ blocks }) => blocks)
    .map(({ case_id, property, failed, runs }) => ({
      attempt: stamp.attempt,
      case_id: clip(case_id, NAME_CHARS),
      property: clip(property, NAME_CHARS),
      failed,
      runs,
    }))
  return { ...stamp, violations: [...own, ...stamp.violations] }
}
