import type { Baseline } from '../../domain/baseline.ts'
import type { Reason } from '../../domain/decision.ts'
import type { Notice } from '../../domain/notice.ts'
import { UsageError } from '../../domain/problem.ts'
import { findBaseline } from '../../github/baseline/find-baseline.ts'
import { hasArtifacts } from '../../github/run-artifacts.ts'
import type { Step } from '../step.ts'
import { NO_ARTIFACTS, noticesOf, unreachable } from './baseline-notices.ts'
import { baselineFromArtifact, baselineFromFile } from './load-baseline.ts'
import type { Plan } from './plan.ts'

export interface Wanted {
  job: Plan['job']
  commit: string
  branch?: string
  /** Whether to wait for a baseline job that is at work on `commit`. */
  waits: boolean
}

export interface Lookup {
  baseline?: Baseline
  artifact?: Plan['artifact']
  warnings: Notice[]
  /** Having no baseline is normal. Not knowing whether there is one is an error. */
  reasons: Reason[]
}

export async function lookUpBaseline(step: Step, wanted: Wanted): Promise<Lookup> {
  const { inputs, trigger, host } = step
  if (inputs.baselineFile) {
    return { baseline: baselineFromFile(step, inputs.baselineFile, wanted.job), warnings: [], reasons: [] }
  }
  if (!hasArtifacts(trigger.serverUrl)) return { warnings: [NO_ARTIFACTS], reasons: [] }
  try {
    const search = await findBaseline(step.github, {
      gate: step.gate,
      commit: wanted.commit,
      // A stacked pull request's base, or a new release branch, has only what it inherits from the default branch.
      branches: [wanted.branch, trigger.defaultBranch].filter((branch) => branch !== undefined),
      ownRun: trigger.ownRun,
      workflowFiles: inputs.baselineWorkflows,
      waitMs: wanted.waits ? inputs.baselineWaitMs : undefined,
      load: (candidate) => baselineFromArtifact(step, candidate),
    })
    return { baseline: search.found?.loaded, artifact: search.found?.artifact, ...noticesOf(search, wanted) }
  } catch (error) {
    host.signal.throwIfAborted()
    if (error instanceof UsageError) throw error
    return { warnings: [], reasons: [unreachable(error)] }
  }
}
