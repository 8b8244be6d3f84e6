import fs from 'node:fs'
import path from 'node:path'
import { BASELINE_FILE } from '../../baseline/baseline-file.ts'
import { runsFileOf } from '../../baseline/run-store.ts'
import type { Job } from '../../commands/job.ts'
import type { Notice } from '../../domain/notice.ts'
import type { Result } from '../../domain/result.ts'
import { code } from '../../domain/text.ts'
import { baselineName } from '../../github/artifact-names.ts'
import { artifactFault, hasArtifacts, storeArtifact } from '../../github/run-artifacts.ts'
import { sentenceOf } from '../../report/words/caveats.ts'
import { writeReports } from '../../report/write-reports.ts'
import type { Step } from '../step.ts'
import { keepBaselineRuns } from '../stored-runs.ts'
import { unlessCancelled } from '../unless-cancelled.ts'

export interface KeptBaseline {
  /** The baseline that the job recorded, if it did. */
  path?: string
  /** The job's, which tells of it if pull requests will not find the baseline. */
  result: Result
}

/** Puts the job's baseline where pull requests look: in the `baseline` input's file, or else in an artifact. */
export async function keepBaseline(step: Step, job: Job, asArtifact: boolean): Promise<KeptBaseline> {
  const { inputs, trigger, host, out } = step
  const { result } = job
  const recorded = path.join(out, BASELINE_FILE)
  if (!fs.existsSync(recorded)) return { result }
  try {
    if (inputs.baselineFile) {
      const file = path.resolve(host.cwd, inputs.baselineFile)
      if (fs.existsSync(runsFileOf(recorded))) copyWhole(runsFileOf(recorded), runsFileOf(file))
      copyWhole(recorded, file)
      return { path: file, result }
    }
    if (asArtifact && hasArtifacts(trigger.serverUrl) && trigger.branch !== undefined) {
      const upload = { name: baselineName(step.gate, trigger.branch), dir: out, files: [BASELINE_FILE] }
      // A pull request that waits for the baseline must find its runs there too. A cancelled job has time for one.
      const runs = keepBaselineRuns(step)
      if (!step.cancelled.aborted) await runs
      await Promise.all([runs, unlessCancelled(host.signal, () => storeArtifact(upload, trigger.runAttempt))])
    }
    return { path: recorded, result }
  } catch (error) {
    host.signal.throwIfAborted()
    const message = `The baseline was not stored, so pull requests will use an older one or none: ${code(artifactFault(error))}.`
    const loss = { kind: 'baseline_lost', message, remedy: 'Mend that, and run this job again.' }
    return { path: recorded, result: await tellLoss(step, job, loss) }
  }
}

/** The verdict stays: it is about the application. The reports are written again, so that none claims a baseline. */
async function tellLoss({ log, out }: Step, { result, writer }: Job, loss: Notice): Promise<Result> {
  log.warn(sentenceOf(loss))
  const told = {
    ...result,
    pool: result.pool && { ...result.pool, stored: false },
    warnings: [loss, ...result.warnings],
  }
  await writeReports(told, out, writer)
  return told
}

/** The job masked its secrets already. Masking the whole text again would alter ids that resemble one, and lose cases. */
function copyWhole(source: string, destination: string): void {
  const draft = `${destination}.partial`
  fs.mkdirSync(path.dirname(destination), { recursive: true })
  try {
    fs.copyFileSync(source, draft)
    fs.renameSync(draft, destination)
  } finally {
    fs.rmSync(draft, { force: true })
  }
}
