import fs from 'node:fs'
import path from 'node:path'
import { readBaseline } from '../../baseline/baseline-file.ts'
import type { Baseline } from '../../domain/baseline.ts'
import { downloadBaseline } from '../../commands/download-baseline.ts'
import type { StoredArtifact } from '../../github/download-files.ts'
import type { Step } from '../step.ts'
import type { Plan } from './plan.ts'

export function baselineFromArtifact(step: Step, artifact: StoredArtifact & { commit: string }): Promise<Baseline> {
  return downloadBaseline(step.github, artifact, step.scratch)
}

/** A baseline job may be the first to write the file. For a check, a missing one is a mistake. */
export function baselineFromFile({ host }: Step, name: string, job: Plan['job']): Baseline | undefined {
  const file = path.resolve(host.cwd, name)
  return job === 'baseline' && !fs.existsSync(file) ? undefined : readBaseline(file)
}
