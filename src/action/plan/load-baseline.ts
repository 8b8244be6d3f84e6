import fs from 'node:fs'
import path from 'node:path'
import { BASELINE_FILE, readBaseline } from '../../baseline/baseline-file.ts'
import type { Baseline } from '../../domain/baseline.ts'
import { downloadFiles, readDownloaded, type StoredArtifact } from '../../github/download-files.ts'
import type { Step } from '../step.ts'
import type { Plan } from './plan.ts'

/** Under the longest string that Node can hold. */
const MAX_MIB = 500

export async function baselineFromArtifact(
  step: Step,
  artifact: StoredArtifact & { commit: string },
): Promise<Baseline> {
  const dir = path.join(step.scratch, `baseline-${artifact.id}`)
  await downloadFiles(step.github, artifact, { names: [BASELINE_FILE], maxMib: MAX_MIB, dir })
  return { ...readDownloaded(readBaseline, path.join(dir, BASELINE_FILE)), commit: artifact.commit }
}

/** A baseline job may be the first to write the file. For a check, a missing one is a mistake. */
export function baselineFromFile({ host }: Step, name: string, job: Plan['job']): Baseline | undefined {
  const file = path.resolve(host.cwd, name)
  return job === 'baseline' && !fs.existsSync(file) ? undefined : readBaseline(file)
}
