import type { Result } from '../../domain/result.ts'
import { clip } from '../../domain/text.ts'
import { findComment, type OwnComment, type Thread } from '../../github/comment/find-comment.ts'
import { type Stamp, stamped } from '../../github/comment/stamp.ts'
import { writeComment } from '../../github/comment/write-comment.ts'
import { headOf } from '../../github/pull-request.ts'
import { renderComment, renderProblems } from '../../report/comment/comment.ts'
import { regressionsShown } from '../../report/digest.ts'
import { acceptingLabel } from '../plan/accepting-label.ts'
import type { Step } from '../step.ts'
import { type Ending, verdictOf } from './ending.ts'

/** Allows for a runner whose clock is ahead of GitHub's. */
const CLOCK_SLACK_MS = 15 * 60_000

export interface Commenter {
  /** This try's number, and the violations of earlier ones. */
  stamp: Stamp
  /** That of the comment as it stands. */
  earlier?: Stamp
  /** The address of the comment, if this very try has written it already. */
  postedAt?: string
  /** Returns the comment's address, if there is one to write. Rejects if GitHub refuses. `note` goes under the headline. */
  post(ending: Ending, note?: string): Promise<string | undefined>
}

/** Reads the gate's earlier comment, since what it remembers belongs in the result. */
export async function openCommenter(step: Step, pullNumber: number, current: Try): Promise<Commenter> {
  const { github, host, log } = step
  const thread: Thread = { gate: step.gate, pullNumber }
  let since: Date | undefined = new Date(host.now().getTime() - CLOCK_SLACK_MS)
  const earlier = await findComment(github, thread).catch(() => {
    // The runs go ahead. Posting reads all comments again, and reports the fault if it lasts.
    since = undefined
  })
  const stamp = attemptAfter(earlier?.stamp, current)

  async function post(ending: Ending, note?: string): Promise<string | undefined> {
    const existing = (await findComment(github, thread, since)) ?? earlier ?? undefined
    if (!existing && !deservesNewComment(step, ending)) return undefined
    if (await isSuperseded(step, thread, current, existing)) {
      log.info("A later commit or attempt has taken this one's place, so the comment is left as it is.")
      return undefined
    }
    const report = 'result' in ending ? renderComment(ending.result) : renderProblems(ending.problems, step.root)
    const text = note === undefined ? report : report.replace('\n', () => `\n${note}\n\n`)
    const before = attemptAfter(existing?.stamp, current)
    const after = 'result' in ending ? withViolations(before, ending.result) : before
    // The label may have been added while this job ran, to the comment that it is about to replace.
    const accepting = await acceptingLabel(step, pullNumber, existing?.stamp)
    const shown = 'result' in ending ? regressionsShown(ending.result) : existing?.stamp?.shown
    const regressions = accepting?.regressions ?? shown
    const accepted = accepting && regressions ? { event: accepting.event, regressions } : existing?.stamp?.accepted
    return writeComment(
      github,
      thread,
      stamped(step.gate, { ...after, shown, accepted }, log.redactor().mask(text)),
      existing,
    )
  }

  return {
    stamp,
    earlier: earlier?.stamp,
    postedAt: earlier && isSameTry(earlier.stamp, current) ? earlier.url : undefined,
    post,
  }
}

/** An earlier comment is always brought up to date, or it would go on blaming a change that has been mended. */
function deservesNewComment({ inputs }: Step, ending: Ending): boolean {
  if (verdictOf(ending) !== 'pass') return true
  if (inputs.comment !== 'always' || !('result' in ending)) return false
  return ending.result.cases.length > 0 || ending.result.suite_changes.some(({ weakens }) => weakens)
}

async function isSuperseded(step: Step, thread: Thread, current: Try, existing?: OwnComment): Promise<boolean> {
  const { run_id: runId = 0, run_attempt: runAttempt = 0 } = existing?.stamp ?? {}
  // Jobs of `mode: comment` can end in any order.
  if (runId === current.run_id && runAttempt > current.run_attempt) return true
  const isOlderRun = runId > current.run_id
  // A merge queue tests a commit of its own, which is never the pull request's head.
  if (step.trigger.proposal?.kind === 'merge_group') return isOlderRun
  const head = await headOf(step.github, thread.pullNumber).catch(() => undefined)
  return head === undefined ? isOlderRun : head !== current.commit
}

/** A stamp that grew too large to read back would wipe the record. */
const NAME_CHARS = 200

/** One attempt of the workflow run that tests a commit. */
type Try = Pick<Stamp, 'run_id' | 'run_attempt' | 'commit'>

function isSameTry(stamp: Stamp | undefined, current: Try): boolean {
  return stamp?.run_id === current.run_id && stamp.run_attempt === current.run_attempt
}

/**
 * The number of this try at its commit, and the violations of the earlier ones. A new run at the same commit counts
 * as a re-run does, or closing and reopening a pull request would wipe the record.
 */
function attemptAfter(stamp: Stamp | undefined, current: Try): Stamp {
  if (stamp?.commit !== current.commit) return { ...current, attempt: current.run_attempt, violations: [] }
  const attempt = isSameTry(stamp, current) ? stamp.attempt : Math.max(current.run_attempt, stamp.attempt + 1)
  return { ...current, attempt, violations: stamp.violations.filter((violation) => violation.attempt < attempt) }
}

function withViolations(stamp: Stamp, result: Result): Stamp {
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
