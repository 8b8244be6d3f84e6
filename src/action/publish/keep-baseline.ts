import fs from 'node:fs'
import path from 'node:path'
import { BASELINE_FILE } from '../../baseline/baseline-file.ts'
import type { Notice } from '../../domain/notice.ts'
import { code } from '../../domain/text.ts'
import { baselineName } from '../../github/artifact-names.ts'
import { artifactFault, hasArtifacts, storeArtifact } from '../../github/run-artifacts.ts'
import { openAtomicFile } from '../../redaction/atomic-file.ts'
import type { Step } from '../step.ts'
import { unlessCancelled } from '../unless-cancelled.ts'

export interface KeptBaseline {
  /** The baseline that the job recorded, if it did. */
  path?: string
  /** Why pull requests will not find it. */
  loss?: Notice
}

/** Puts the job's baseline where pull requests look: in the `baseline` input's file, or else in an artifact. */
export async function keepBaseline(step: Step, asArtifact: boolean): Promise<KeptBaseline> {
  const { inputs, trigger, host, out } = step
  const recorded = path.join(out, BASELINE_FILE)
  if (!fs.existsSync(recorded)) return {}
  try {
    if (inputs.baselineFile) {
      const file = path.resolve(host.cwd, inputs.baselineFile)
      copyUnchanged(recorded, file)
      return { path: file }
    }
    if (asArtifact && hasArtifacts(trigger.serverUrl) && trigger.branch !== undefined) {
      const upload = { name: baselineName(step.gate, trigger.branch), dir: out, files: [BASELINE_FILE] }
      await unlessCancelled(host.signal, () => storeArtifact(upload, trigger.runAttempt))
    }
    return { path: recorded }
  } catch (error) {
    host.signal.throwIfAborted()
    const message = `The baseline was not stored, so pull requests will use an older one or none: ${code(artifactFault(error))}.`
    return { path: recorded, loss: { kind: 'baseline_lost', message, remedy: 'Mend that, and run this job again.' } }
  }
}

/** The job masked its secrets already. Masking the whole text again would alter ids that resemble one, and lose cases. */
function copyUnchanged(source: string, destination: string): void {
  const copy = openAtomicFile(destination)
  try {
    copy.append(fs.readFileSync(source, 'utf8'))
    copy.commit()
  } finally {
    copy.discard()
  }
}
