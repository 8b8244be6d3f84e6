import fs from 'node:fs'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { parseJson } from '../../domain/json.ts'
import { UsageError } from '../../domain/problem.ts'
import type { Suite } from '../../domain/suite.ts'
import { planName } from '../../github/artifact-names.ts'
import { downloadRunArtifact, listRunArtifacts, type RunArtifact, uploadArtifact } from '../../github/run-artifacts.ts'
import { createWriter } from '../../redaction/writer.ts'
import { handOver } from '../hand-over.ts'
import type { Step } from '../step.ts'
import { unreachable } from './baseline-notices.ts'
import { forOwnCheckout } from './checkout.ts'
import { baselineFromArtifact, baselineFromFile } from './load-baseline.ts'
import { makePlan } from './make-plan.ts'
import { type Plan, type Planned, planSchema } from './plan.ts'

// Shards start at different times, and a newer baseline can appear in between. So the first shard stores its plan as
// an artifact of the run, where a name can be taken only once, and the other shards and the merge follow that.

const PLAN_FILE = 'plan.json'
const POLL_MS = 1000
const MOST_POLLS = 30

export async function planOfShard(step: Step, suite: Suite): Promise<Planned> {
  const stored = planAmong(step, await runArtifacts(step))
  if (stored) return follow(step, stored)

  const own = await makePlan(step, suite)
  // A fault that was stored in the plan would outlive a re-run.
  if (own.plan.reasons.length > 0) return own
  createWriter(step.log.redactor()).json(path.join(step.scratch, PLAN_FILE), own.plan)
  const { retentionDays } = step.inputs
  const upload = { name: planName(step.gate), dir: step.scratch, files: [PLAN_FILE], retentionDays }
  await handOver(step, "store the shards' plan", () => uploadArtifact(upload))
  // Whoever took the name may still be uploading.
  for (let poll = 0; poll < MOST_POLLS; poll++) {
    const first = planAmong(step, await runArtifacts(step))
    if (first) return follow(step, first, own)
    await sleep(POLL_MS, undefined, { signal: step.host.signal })
  }
  throw new UsageError({
    message: 'The shard that began to store the plan never finished.',
    remedy: 'Start a new run.',
  })
}

/** If no shard came as far as a plan, the merge makes its own, and reports the shards as missing. */
export function planOfMerge(step: Step, suite: Suite, artifacts: RunArtifact[]): Promise<Planned> {
  const stored = planAmong(step, artifacts)
  return stored ? follow(step, stored) : makePlan(step, suite)
}

export function runArtifacts(step: Step): Promise<RunArtifact[]> {
  return handOver(step, "list this run's artifacts", listRunArtifacts)
}

function planAmong(step: Step, artifacts: RunArtifact[]): RunArtifact | undefined {
  return artifacts.find(({ name }) => name === planName(step.gate))
}

async function follow(step: Step, stored: RunArtifact, own?: Planned): Promise<Planned> {
  const plan = await forOwnCheckout(step, await readPlan(step, stored))
  const { baselineFile } = step.inputs
  if (own && own.plan.artifact?.id === plan.artifact?.id) return { plan, baseline: own.baseline }
  if (baselineFile) return { plan, baseline: baselineFromFile(step, baselineFile, plan.job) }
  if (!plan.artifact) return { plan }
  try {
    return { plan, baseline: await baselineFromArtifact(step, plan.artifact) }
  } catch (error) {
    step.host.signal.throwIfAborted()
    return { plan: { ...plan, stores: false, reasons: [unreachable(error)] } }
  }
}

async function readPlan(step: Step, stored: RunArtifact): Promise<Plan> {
  const dir = path.join(step.scratch, 'plan')
  await handOver(step, "download the shards' plan", () => downloadRunArtifact(stored, dir))
  const parsed = planSchema.safeParse(parseJson(fs.readFileSync(path.join(dir, PLAN_FILE), 'utf8')))
  if (parsed.success) return parsed.data
  throw new UsageError({
    message: "The shards' plan is damaged, or was made by another release of Passband.",
    remedy: 'Use one release in all jobs of the workflow, and start a new run.',
  })
}
