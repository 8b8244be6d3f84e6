import { recordBaseline } from '../../commands/baseline.ts'
import { check } from '../../commands/check.ts'
import type { Job, JobOptions } from '../../commands/job.ts'
import { merge } from '../../commands/merge.ts'
import { formatProblem } from '../../domain/problem.ts'
import type { Suite } from '../../domain/suite.ts'
import { failsWorkflow } from '../../gate/decide.ts'
import { digestOf } from '../../report/digest.ts'
import { headlineOf } from '../../report/words/headline.ts'
import { acceptingLabel } from '../plan/accepting-label.ts'
import { jobOptions } from '../plan/job-options.ts'
import { makePlan } from '../plan/make-plan.ts'
import type { Planned } from '../plan/plan.ts'
import { problemsOf } from '../problems-of.ts'
import { type Commenter, openCommenter } from '../publish/commenter.ts'
import { keepBaseline } from '../publish/keep-baseline.ts'
import { publish } from '../publish/publish.ts'
import type { Step } from '../step.ts'
import { keepChangeRuns } from '../stored-runs.ts'
import { collectShards } from './shard-artifacts.ts'
import { openSuite } from './open-suite.ts'

/** The modes that reach a verdict: `auto`, `check`, `baseline` and `merge`. The step fails last of all. */
export async function runGate(step: Step): Promise<void> {
  const { inputs, host, log } = step
  const commenter = await commenterOf(step)
  let decided: { job: Job; storesBaseline: boolean }
  let suite: Suite
  try {
    suite = await openSuite(step)
    decided = await decide(step, suite, commenter)
  } catch (error) {
    host.signal.throwIfAborted()
    await publish(step, { problems: problemsOf(error, log) }, { commenter })
    log.fail('There is no verdict, because the suite could not be run.')
    return
  }

  const { job, storesBaseline } = decided
  for (const problem of job.unwritten) log.warn(formatProblem(problem))
  const { result, path: baselinePath } = await keepBaseline(step, job, storesBaseline)
  // The runner ends a cancelled step within seconds.
  step.cancelled.throwIfAborted()
  await publish(step, { result }, { commenter, baselinePath })
  await keepChangeRuns(step)
  if (!failsWorkflow(job.result)) return
  if (inputs.blame && result.verdict === 'block')
    await (await import('./add-cause.ts')).addCause(step, suite, result, commenter)
  const { verdict, cause } = headlineOf(digestOf(result))
  const message = `${verdict}: ${cause}.`
  if (inputs.fail) log.fail(message)
  else log.info(`${message}\nThe step passes, because the input "fail" is false.`)
}

async function commenterOf(step: Step): Promise<Commenter | undefined> {
  const { inputs, trigger } = step
  const { proposal, runId, runAttempt } = trigger
  if (proposal?.pullNumber === undefined || inputs.comment === 'never' || inputs.mode === 'baseline') return undefined
  const current = { run_id: runId, run_attempt: runAttempt, commit: proposal.headCommit }
  return openCommenter(step, proposal.pullNumber, current)
}

async function decide(step: Step, suite: Suite, commenter?: Commenter): Promise<{ job: Job; storesBaseline: boolean }> {
  if (step.inputs.mode === 'merge') {
    const { dirs, planned } = await collectShards(step, suite)
    const job = await merge(suite, dirs, await optionsOf(step, planned, commenter), step.host)
    // A merge also runs after its workflow was cancelled, and a cancelled job stores nothing.
    const isWhole = !job.result.reasons.some(({ kind }) => kind.startsWith('shard_'))
    return { job, storesBaseline: planned.plan.stores && isWhole }
  }
  const planned = await makePlan(step, suite)
  const run = planned.plan.job === 'baseline' ? recordBaseline : check
  const wrapUp = planned.plan.stores ? step.outliveCancellation() : undefined
  const job = await run(suite, { ...(await optionsOf(step, planned, commenter)), wrapUp }, step.host)
  return { job, storesBaseline: planned.plan.stores }
}

async function optionsOf(step: Step, planned: Planned, commenter?: Commenter): Promise<JobOptions> {
  const accepting = await acceptingLabel(step, step.trigger.proposal?.pullNumber, commenter?.earlier)
  const options = { ...jobOptions(step, planned), acceptedBy: accepting?.label, accepted: accepting?.regressions }
  if (!commenter) return options
  const { attempt, violations } = commenter.stamp
  const earlierViolations = violations.length > 0 ? violations : undefined
  return { ...options, origin: { ...options.origin, attempt }, earlierViolations }
}
