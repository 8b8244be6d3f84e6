import { setOutput } from '@actions/core'
import { UsageError } from '../domain/problem.ts'
import { code } from '../domain/text.ts'
import { secretsIn } from '../redaction/secrets.ts'
import { createLog } from './log.ts'
import { runGate } from './modes/run-gate.ts'
import { runRelay } from './modes/run-relay.ts'
import { runShardStep } from './modes/run-shard-step.ts'
import { problemsOf } from './problems-of.ts'
import { annotateProblems } from './publish/annotate-problems.ts'
import { openStep, type Runtime, type Step } from './step.ts'

/** These come with secrets and a token that writes, and their checkout is not the pull request. */
const PRIVILEGED_EVENTS = ['pull_request_target', 'workflow_run']

/** Never rejects: whatever goes wrong is logged, and fails the step. */
export async function runAction(runtime: Runtime): Promise<void> {
  const log = await createLog(secretsIn(runtime.env))
  let step: Step | undefined
  try {
    step = await openStep(runtime, log)
    await runMode(step)
  } catch (error) {
    if (runtime.signal.aborted) {
      log.fail('The job was cancelled. Nothing further is stored.')
      return
    }
    annotateProblems(problemsOf(error, log), step?.root ?? process.cwd(), log)
    setOutput('verdict', 'error')
    log.fail('Passband could not do its work.')
  }
}

async function runMode(step: Step): Promise<void> {
  const { inputs, trigger } = step
  if (inputs.mode === 'comment') return runRelay(step)
  if (PRIVILEGED_EVENTS.includes(trigger.event)) {
    throw new UsageError({
      message: `Passband runs no cases under ${code(trigger.event)}: it would either not test the pull request, or hand it this repository's secrets.`,
      remedy: `Run the cases on ${code('pull_request')}. To comment on a fork's pull request, add a ${code('workflow_run')} workflow with ${code('mode: comment')}.`,
    })
  }
  return inputs.shard ? runShardStep(step, inputs.shard) : runGate(step)
}
