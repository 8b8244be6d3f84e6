import fs from 'node:fs'
import path from 'node:path'
import { BASELINE_FILE } from '../baseline/baseline-file.ts'
import { CHANGE_RUNS_FILE, runsFileOf } from '../baseline/run-store.ts'
import { code } from '../domain/text.ts'
import { baselineRunsName, changeRunsName } from '../github/artifact-names.ts'
import { earlierPushArtifact, fetchRuns, runsBeside } from '../github/baseline/stored-runs.ts'
import { artifactFault, hasArtifacts, storeArtifact } from '../github/run-artifacts.ts'
import type { Plan } from './plan/plan.ts'
import type { Step } from './step.ts'
import { unlessCancelled } from './unless-cancelled.ts'

// Stores of runs are large, and losing one costs only calls. So each is an artifact of its own, which is kept briefly.

export const BASELINE_RUNS_FILE = runsFileOf(BASELINE_FILE)
/** Long enough for a weekly schedule to renew it. */
const BASELINE_RUNS_DAYS = 8
const CHANGE_RUNS_DAYS = 7

export async function baselineRuns(step: Step, { artifact }: Plan): Promise<string | undefined> {
  const { github, gate, inputs, host, scratch } = step
  if (inputs.baselineFile) return [runsFileOf(path.resolve(host.cwd, inputs.baselineFile))].find(fs.existsSync)
  const found =
    artifact?.runId === undefined ? undefined : await runsBeside(github, artifact.runId, baselineRunsName(gate))
  return found && fetchRuns(github, found, BASELINE_RUNS_FILE, scratch)
}

export async function earlierRuns({ github, gate, trigger, scratch }: Step): Promise<string | undefined> {
  const { proposal, ownRun } = trigger
  if (proposal?.kind !== 'pull_request' || !proposal.pullNumber || !hasArtifacts(trigger.serverUrl)) return undefined
  const head = { branch: proposal.headBranch, repositoryId: proposal.headRepositoryId }
  const found = await earlierPushArtifact(github, changeRunsName(gate, proposal.pullNumber), head, ownRun)
  return found && fetchRuns(github, found, CHANGE_RUNS_FILE, scratch)
}

export function keepBaselineRuns(step: Step): Promise<void> {
  return keep(step, baselineRunsName(step.gate), BASELINE_RUNS_FILE, BASELINE_RUNS_DAYS)
}

export async function keepChangeRuns(step: Step): Promise<void> {
  const { kind, pullNumber } = step.trigger.proposal ?? {}
  if (kind === 'pull_request' && pullNumber && hasArtifacts(step.trigger.serverUrl))
    await keep(step, changeRunsName(step.gate, pullNumber), CHANGE_RUNS_FILE, CHANGE_RUNS_DAYS)
}

async function keep(
  { out, inputs, trigger, host, log }: Step,
  name: string,
  file: string,
  days: number,
): Promise<void> {
  if (!fs.existsSync(path.join(out, file))) return
  const upload = { name, dir: out, files: [file], retentionDays: inputs.retentionDays ?? days }
  try {
    await unlessCancelled(host.signal, () => storeArtifact(upload, trigger.runAttempt))
  } catch (error) {
    host.signal.throwIfAborted()
    log.warn(`The runs were not stored, so later jobs will pay for them again: ${code(artifactFault(error))}.`)
  }
}
