import fs from 'node:fs'
import path from 'node:path'
import { BASELINE_FILE, readBaseline } from '../../baseline/baseline-file.ts'
import type { Baseline } from '../../domain/baseline.ts'
import { UsageError } from '../../domain/problem.ts'
import { downloadFiles, type StoredArtifact, UnusableArtifact } from '../../github/download-files.ts'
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
  try {
    return { ...readBaseline(path.join(dir, BASELINE_FILE)), commit: artifact.commit }
  } catch (error) {
    if (!(error instanceof UsageError)) throw error
    throw new UnusableArtifact(error.problems.map(({ message }) => message).join(' '))
  }
}

/** A baseline job may be the first to write the file. For a check, a missing one is a mistake. */
export function baselineFromFile({ host }: Step, name: string, job: Plan['job']): Baseline | undefined {
  const file = path.resolve(host.cwd, name)
  return job === 'baseline' && !fs.existsSync(file) ? undefined : readBaseline(file)
}
