import { runShard } from '../../commands/shard.ts'
import { UsageError } from '../../domain/problem.ts'
import { code } from '../../domain/text.ts'
import type { Shard } from '../inputs.ts'
import { jobOptions } from '../plan/job-options.ts'
import { planOfShard } from '../plan/shared-plan.ts'
import type { Step } from '../step.ts'
import { openSuite } from './open-suite.ts'
import { requireArtifacts, storeShard } from './shard-artifacts.ts'

/** Makes the first runs of one share and hands them to the merge. It never comments, and has no verdict. */
export async function runShardStep(step: Step, shard: Shard): Promise<void> {
  requireArtifacts(step)
  const suite = await openSuite(step)
  const planned = await planOfShard(step, suite)
  const { reasons, job } = planned.plan
  // Without the others' baseline, this shard would divide the cases differently.
  if (reasons.length > 0) {
    throw new UsageError(
      reasons.map(({ message, detail, remedy = 'Run the job again.' }) => ({
        message: detail ? `${message} ${code(detail)}` : message,
        remedy,
      })),
    )
  }
  await runShard(suite, { ...jobOptions(step, planned), shard, job }, step.host)
  await storeShard(step, shard)
  step.log.info(`Shard ${shard.index} of ${shard.count} is stored. The job with ${code('mode: merge')} decides.`)
}
