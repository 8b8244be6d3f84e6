import path from 'node:path'
import { UsageError } from '../../domain/problem.ts'
import type { Result } from '../../domain/result.ts'
import { code } from '../../domain/text.ts'
import { evidenceName } from '../../github/artifact-names.ts'
import { faultOf, isForbidden, statusOf } from '../../github/client.ts'
import type { Stamp } from '../../github/comment/stamp.ts'
import { type StoredArtifact, UnusableArtifact } from '../../github/download-files.ts'
import { oldestFirst } from '../../github/oldest-first.ts'
import { labelsOf, pullRequestsAt } from '../../github/pull-request.ts'
import { createWriter } from '../../redaction/writer.ts'
import { openCommenter } from '../publish/commenter.ts'
import { readEvidence } from '../publish/evidence.ts'
import { RESULT_FILE, setOutputs } from '../publish/outputs.ts'
import type { Step } from '../step.ts'
import { type EndedRun, runUrl } from '../trigger.ts'

/** Outside the result, where no warning of a fork's can crowd it out. */
const RELAYED = "⚠️ Rendered from data that the pull request's own workflow run produced, and that its author controls."

/**
 * `mode: comment` posts the verdict of a run whose own token could not. It runs none of the pull request's code and
 * needs no checkout. The pull request's own job is the check, so a verdict does not fail this step.
 */
export async function runRelay(step: Step): Promise<void> {
  const run = step.trigger.endedRun
  if (step.trigger.event !== 'workflow_run' || !run) {
    throw new UsageError({
      message: `${code('mode: comment')} posts the verdict of another run, and the event ${code(step.trigger.event)} names none.`,
      remedy: `Use it in a workflow that starts on ${code('workflow_run')}.`,
    })
  }
  try {
    step.log.info(await relay(step, run))
  } catch (error) {
    throw explained(error)
  }
}

/** Returns a line for the log. */
async function relay(step: Step, run: EndedRun): Promise<string> {
  const { head_repository: repository, head_branch: branch, head_sha: commit } = run
  if (run.event !== 'pull_request' || !repository) return 'The run was not of a pull request.'
  const artifact = await evidenceOf(step, run)
  if (!artifact) {
    return `The run left no evidence for this suite. If it should have, give both steps the same ${code('config')}, ${code('working-directory')} and ${code('key')}.`
  }
  const head = { owner: repository.owner?.login, branch: branch ?? undefined, repositoryId: repository.id, commit }
  const pulls = await pullRequestsAt(step.github, head)
  if (pulls.length === 0) return 'No open pull request is at that commit any more.'

  const evidence = await readEvidence(step, artifact)
  // The artifact can only choose among the pull requests that the API has vouched for.
  const pullNumber = pulls.length === 1 ? pulls[0] : pulls.find((number) => number === evidence.pullNumberHint)
  if (pullNumber === undefined) return 'The pull request of that run is no longer open.'

  // By default this step follows the first one's `comment`, or it would post what that one was told to keep quiet about.
  const comment = step.inputs.comment === 'always' ? evidence.comment : step.inputs.comment
  const current = { run_id: run.id, run_attempt: run.run_attempt, commit }
  const commenter = await openCommenter({ ...step, inputs: { ...step.inputs, comment } }, pullNumber, current)
  let { ending } = evidence
  if ('result' in ending) {
    await refuseFalseClaims(step, ending.result, pullNumber)
    ending = { result: vouchedFor(ending.result, step, run, commenter.stamp) }
    createWriter(step.log.redactor()).json(path.join(step.out, RESULT_FILE), ending.result)
  }
  const commentUrl = commenter.postedAt ?? (comment === 'never' ? undefined : await commenter.post(ending, RELAYED))
  setOutputs(ending, { out: step.out, commentUrl })
  return commentUrl ? `The comment is at ${commentUrl}` : 'There was nothing to post.'
}

async function evidenceOf({ github, gate }: Step, run: EndedRun): Promise<StoredArtifact | undefined> {
  const name = evidenceName(gate, run.run_attempt)
  const { data } = await github.api.actions.listWorkflowRunArtifacts({ ...github.repo, run_id: run.id, name })
  return data.artifacts
    .filter((artifact) => artifact.name === name)
    .toSorted(oldestFirst)
    .at(-1)
}

function explained(error: unknown): unknown {
  if (error instanceof UnusableArtifact) {
    return new UsageError({
      message: `The run's evidence is refused, and nothing is posted. ${error.message}`,
      remedy: "Read the verdict in that run's job summary.",
    })
  }
  if (statusOf(error) === undefined) return error
  return new UsageError({
    message: `The comment could not be posted: ${code(faultOf(error))}.`,
    remedy: isForbidden(error)
      ? `Give this job the permissions ${code('actions: read')} and ${code('pull-requests: write')}.`
      : 'Run this job again.',
  })
}

/** A fork can make up its runs. It cannot have the comment speak for a maintainer, or contradict its own rows. */
async function refuseFalseClaims({ github }: Step, result: Result, pullNumber: number): Promise<void> {
  const { accepted_by: label, verdict, reasons, violations, slices } = result
  if (result.job !== 'check') throw new UnusableArtifact('It is of a baseline job.')
  if (verdict === 'pass' && (reasons.length > 0 || [...violations, ...slices].some(({ blocks }) => blocks))) {
    throw new UnusableArtifact('Its verdict is a pass, and its own rows block.')
  }
  if (label !== undefined && !(await labelsOf(github, pullNumber)).includes(label)) {
    throw new UnusableArtifact(`It was accepted by the label ${code(label)}, which the pull request does not have.`)
  }
}

/** Where the result came from, and what came before it, is not the artifact's to say. */
function vouchedFor(result: Result, { inputs, trigger }: Step, run: EndedRun, stamp: Stamp): Result {
  return {
    ...result,
    origin: {
      commit: run.head_sha,
      run_url: runUrl(trigger, run.id),
      attempt: stamp.attempt,
      key: inputs.key,
      accept_label: inputs.acceptLabel,
    },
    earlier_violations: stamp.violations.length > 0 ? stamp.violations : undefined,
  }
}
