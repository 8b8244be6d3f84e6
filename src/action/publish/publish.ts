import { summary } from '@actions/core'
import { messageOf } from '../../domain/problem.ts'
import { code } from '../../domain/text.ts'
import { faultOf, isForbidden } from '../../github/client.ts'
import { artifactFault, hasArtifacts } from '../../github/run-artifacts.ts'
import { annotationsOf } from '../../report/annotations.ts'
import { renderProblems, renderSummary } from '../../report/comment/comment.ts'
import { renderTerminal } from '../../report/terminal.ts'
import type { Step } from '../step.ts'
import { unlessCancelled } from '../unless-cancelled.ts'
import { annotateProblems } from './annotate-problems.ts'
import type { Commenter } from './commenter.ts'
import { storeEvidence } from './evidence.ts'
import type { Ending } from './ending.ts'
import { setOutputs } from './outputs.ts'

/** Tells how the step ended in every way, the reviewer's first. One way that fails stops no other, and changes no verdict. */
export async function publish(
  step: Step,
  ending: Ending,
  { commenter, baselinePath }: { commenter?: Commenter; baselinePath?: string },
): Promise<void> {
  const { log, out, trigger } = step
  const mishaps: string[] = []

  async function attempt<T>(work: () => Promise<T>, complaint: (error: unknown) => string): Promise<T | undefined> {
    try {
      return await unlessCancelled(step.host.signal, work)
    } catch (error) {
      step.host.signal.throwIfAborted()
      log.warn(complaint(error))
      mishaps.push(complaint(error))
      return undefined
    }
  }

  const commentUrl = await attempt(
    async () => commenter?.post(ending),
    (error) => commentRefusal(step, error),
  )
  if ('result' in ending) {
    await summarise(step, renderSummary(ending.result))
    log.info(renderTerminal(ending.result, { color: false, out }))
    for (const annotation of annotationsOf(ending.result)) log.annotate(annotation)
  } else {
    await summarise(step, renderProblems(ending.problems, step.root))
    annotateProblems(ending.problems, step.root, log)
  }
  setOutputs(ending, { out, commentUrl, baselinePath })

  // A fork's evidence is what `mode: comment` posts, even when nothing ran.
  const hasEvidence = 'problems' in ending || ending.result.cases.length > 0 || trigger.restricted
  if (hasEvidence && hasArtifacts(trigger.serverUrl)) {
    const url = await attempt(
      () => storeEvidence(step, ending),
      (error) => `The evidence was not uploaded: ${code(artifactFault(error))}.`,
    )
    if (url && 'result' in ending) {
      log.info(`The full report is in ${url}`)
      await summarise(step, `\n[Download the full report](${url}), and open \`report.html\` in it.\n`)
    }
  }
  for (const mishap of mishaps) await summarise(step, `\n> ⚠️ ${mishap}\n`)
}

async function summarise({ log }: Step, markdown: string): Promise<void> {
  try {
    await summary.addRaw(log.redactor().mask(markdown), true).write()
  } catch (error) {
    log.warn(`The job summary could not be written: ${messageOf(error)}`)
  }
}

function commentRefusal({ trigger }: Step, error: unknown): string {
  // A locked conversation is a 403 too.
  if (!isForbidden(error) || /\blocked\b/i.test(messageOf(error)))
    return `The comment could not be posted: ${code(faultOf(error))}.`
  const remedy = trigger.restricted
    ? `The tokens of forks and of Dependabot only read; a ${code('workflow_run')} workflow with ${code('mode: comment')} can post for them.`
    : `Give the job the permission ${code('pull-requests: write')}.`
  return `This token cannot comment, so the verdict is in the job summary. ${remedy}`
}
