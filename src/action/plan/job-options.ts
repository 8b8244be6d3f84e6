import path from 'node:path'
import type { JobOptions } from '../../commands/job.ts'
import { deriveSeed } from '../../domain/hash.ts'
import type { Step } from '../step.ts'
import { baselineRuns, earlierRuns } from '../stored-runs.ts'
import { runUrl } from '../trigger.ts'
import type { Plan, Planned } from './plan.ts'

/** The options that a single job, a shard and a merge have in common. */
export function jobOptions(step: Step, { plan, baseline }: Planned): JobOptions {
  const { inputs, trigger } = step
  const gatesChange = trigger.proposal !== undefined && plan.job === 'check'
  return {
    out: step.out,
    selection: { changes: plan.changes, tier: plan.tier },
    baseline,
    baselineFile: inputs.baselineFile && path.resolve(step.host.cwd, inputs.baselineFile),
    baselineRuns: () => baselineRuns(step, plan),
    earlierRuns: gatesChange ? () => earlierRuns(step) : undefined,
    baseCommit: gatesChange ? plan.base_commit : undefined,
    // A schedule and a manual run are how drift is seen.
    reuse: (gatesChange || trigger.event === 'push') && !inputs.live,
    seed: inputs.seed ?? seedOf(step, plan),
    origin: {
      commit: plan.commit ?? trigger.proposal?.headCommit ?? trigger.commit,
      branch: plan.commit ? undefined : (trigger.proposal?.headBranch ?? trigger.branch),
      base_commit: plan.base_commit,
      run_url: runUrl(trigger, trigger.runId),
      attempt: trigger.runAttempt,
      key: inputs.key,
      accept_label: inputs.acceptLabel,
      dependabot: trigger.isDependabot || undefined,
    },
    withoutSecrets: trigger.restricted,
    moveAnchor: inputs.anchor,
    warnings: plan.warnings,
    reasons: plan.reasons,
  }
}

/**
 * The attempt is left out: shards of different attempts must agree, and a re-run is no new roll of the dice.
 * The pool that a baseline job adds to is in, so that the same runs never enter a pool twice.
 */
function seedOf({ trigger }: Step, plan: Plan): number {
  return deriveSeed(trigger.runId, plan.job === 'baseline' ? (plan.artifact?.id ?? 0) : 0)
}
