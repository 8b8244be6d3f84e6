import fs from 'node:fs'
import path from 'node:path'
import { summary } from '@actions/core'
import { BASELINE_FILE } from '../../baseline/baseline-file.ts'
import { messageOf } from '../../domain/problem.ts'
import { clip, code } from '../../domain/text.ts'
import { baselineName } from '../../github/artifact-names.ts'
import { faultOf, isForbidden } from '../../github/client.ts'
import { hasArtifacts, storeArtifact } from '../../github/run-artifacts.ts'
import { createWriter } from '../../redaction/writer.ts'
import { annotationsOf } from '../../report/annotations.ts'
import { renderProblems, renderSummary } from '../../report/comment/comment.ts'
import { renderTerminal } from '../../report/terminal.ts'
import type { Step } from '../step.ts'
import { unlessCancelled } from '../unless-cancelled.ts'
import { annotateProblems } from './annotate-problems.ts'
import type { Commenter } from './commenter.ts'
import { storeEvidence } from './evidence.ts'
import type { Outcome } from './outcome.ts'
import { setOutputs } from './outputs.ts'

/** Tells the outcome in every way, the reviewer's first. One way that fails stops no other, and changes no verdict. */
export async function publish(
  step: Step,
  outcome: Outcome,
  { commenter, storesBaseline }: { commenter?: Commenter; storesBaseline: boolean },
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
    async () => commenter?.post(outcome),
    (error) => commentRefusal(step, error),
  )
  if ('result' in outcome) {
    await summarise(step, renderSummary(outcome.result))
    log.info(renderTerminal(outcome.result, { color: false, out }))
    for (const annotation of annotationsOf(outcome.result)) log.annotate(annotation)
  } else {
    await summarise(step, renderProblems(outcome.problems, step.root))
    annotateProblems(outcome.problems, step.root, log)
  }
  const baselinePath = keepBaselineFile(step)
  setOutputs(outcome, { out, commentUrl, baselinePath })

  const canUpload = hasArtifacts(trigger.serverUrl)
  if (canUpload && storesBaseline && baselinePath && trigger.branch !== undefined) {
    const upload = { name: baselineName(step.gate, trigger.branch), dir: out, files: [BASELINE_FILE] }
    await attempt(
      () => storeArtifact(upload, trigger.runAttempt),
      (error) => `The baseline was not stored, so pull requests will use an older one or none: ${uploadFault(error)}`,
    )
  }
  // A fork's evidence is what `mode: comment` posts, even when nothing ran.
  if (canUpload && ('problems' in outcome || outcome.result.cases.length > 0 || trigger.restricted)) {
    await attempt(
      () => storeEvidence(step, outcome),
      (error) => `The evidence was not uploaded: ${uploadFault(error)}`,
    )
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
  if (!isForbidden(error)) return `The comment could not be posted: ${code(faultOf(error))}.`
  const remedy = trigger.restricted
    ? `The tokens of forks and of Dependabot only read; a ${code('workflow_run')} workflow with ${code('mode: comment')} can post for them.`
    : `Give the job the permission ${code('pull-requests: write')}.`
  return `This token cannot comment, so the verdict is in the job summary. ${remedy}`
}

function uploadFault(error: unknown): string {
  return code(clip(messageOf(error).split('\n', 1)[0] ?? '', 300))
}

/** The path of the baseline that the job recorded, if it did. The `baseline` input's file is brought up to date. */
function keepBaselineFile({ inputs, host, out, log }: Step): string | undefined {
  const recorded = path.join(out, BASELINE_FILE)
  if (!fs.existsSync(recorded)) return undefined
  if (!inputs.baselineFile) return recorded
  const file = path.resolve(host.cwd, inputs.baselineFile)
  try {
    createWriter(log.redactor()).file(file, fs.readFileSync(recorded, 'utf8'))
    return file
  } catch (error) {
    log.warn(`The baseline could not be written to ${code(inputs.baselineFile)}: ${messageOf(error)}`)
    return recorded
  }
}
