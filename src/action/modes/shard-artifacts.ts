import fs from 'node:fs'
import path from 'node:path'
import type { Reason } from '../../domain/decision.ts'
import { messageOf, UsageError } from '../../domain/problem.ts'
import type { Suite } from '../../domain/suite.ts'
import { code } from '../../domain/text.ts'
import { shardName, shardPrefix } from '../../github/artifact-names.ts'
import { downloadRunArtifact, hasArtifacts, storeArtifact } from '../../github/run-artifacts.ts'
import { handOver } from '../hand-over.ts'
import type { Shard } from '../inputs.ts'
import type { Planned } from '../plan/plan.ts'
import { planOfMerge, runArtifacts } from '../plan/shared-plan.ts'
import type { Step } from '../step.ts'
import { unlessCancelled } from '../unless-cancelled.ts'

/** A merge can be run again for this long. */
const SHARD_DAYS = 7

export function requireArtifacts({ trigger }: Step): void {
  if (hasArtifacts(trigger.serverUrl)) return
  throw new UsageError({
    message: 'Shards hand their runs over as artifacts, which Passband cannot use on GitHub Enterprise Server.',
    remedy: `Use one job with the ${code('baseline')} input, or the commands ${code('run --shard')} and ${code('merge')}.`,
  })
}

export async function storeShard(step: Step, shard: Shard): Promise<void> {
  const { gate, out, inputs, trigger } = step
  const files = fs.readdirSync(out)
  const upload = { name: shardName(gate, shard), dir: out, files, retentionDays: inputs.retentionDays ?? SHARD_DAYS }
  await handOver(step, "store this shard's runs", () => storeArtifact(upload, trigger.runAttempt))
}

/** Downloads each shard into a folder. One that cannot be had is a reason for the verdict `error`. */
export async function collectShards(step: Step, suite: Suite): Promise<{ dirs: string[]; planned: Planned }> {
  requireArtifacts(step)
  const artifacts = await runArtifacts(step)
  const { plan, baseline } = await planOfMerge(step, suite, artifacts)
  // Of several with one name, the map keeps the latest attempt's.
  const latest = new Map(artifacts.map((artifact) => [artifact.name, artifact]))
  const dirs: string[] = []
  const reasons: Reason[] = [...plan.reasons]
  for (const artifact of latest.values()) {
    if (!artifact.name.startsWith(shardPrefix(step.gate))) continue
    const dir = path.join(step.scratch, `shard-${artifact.id}`)
    try {
      await unlessCancelled(step.host.signal, () => downloadRunArtifact(artifact, dir))
      dirs.push(dir)
    } catch (error) {
      step.host.signal.throwIfAborted()
      const message = `The artifact ${code(artifact.name)} could not be downloaded.`
      const remedy = 'Run all jobs of the workflow again.'
      reasons.push({ verdict: 'error', kind: 'shard_damaged', message, remedy, detail: messageOf(error) })
    }
  }
  return { dirs, planned: { plan: { ...plan, reasons }, baseline } }
}
