import type { Decision, Reason } from '../../domain/decision.ts'
import type { Notice } from '../../domain/notice.ts'
import { relativePath } from '../../domain/relative-path.ts'
import { RESULT_FORMAT, type Projection, type Result } from '../../domain/result.ts'
import { code } from '../../domain/text.ts'
import { modelWarnings } from '../../models/model-warnings.ts'
import { howToAccept } from '../../report/words/next-step.ts'
import { costFrom, project } from '../../sampling/projection.ts'
import { addSpent, NOTHING_SPENT } from '../../sampling/spend.ts'
import type { Prepared } from './prepare.ts'
import type { Sampled } from './sample-job.ts'

/** The gate's decision, with all that the reports say around it. */
export async function resultOf(
  job: Prepared,
  sampled: Sampled,
  decision: Decision,
  projected: Projection,
): Promise<Result> {
  const { suite, options, host, calibrated } = job
  const { baseline } = options
  const reasons = inOrderOfPrecedence(
    decision,
    distinct([...(options.reasons ?? []), ...sampled.reasons, ...(calibrated?.reasons ?? [])]),
  )
  const isCostUnknown = sampled.meter.ended() === 'unknown_cost'
  const now = host.now()
  return {
    format: RESULT_FORMAT,
    ...decision,
    verdict: reasons[0]?.verdict ?? 'pass',
    reasons: reasons.map((reason) => withAcceptance(reason, job)),
    warnings: distinct([
      ...(options.warnings ?? []),
      ...foreignBaseline(job),
      ...decision.warnings.filter(({ kind }) => !(isCostUnknown && kind === 'budget_ended')),
      ...sampled.warnings,
      ...(calibrated?.warnings ?? []),
      ...warningsOnModels(job, sampled),
      ...suite.warnings,
    ]),
    job: job.kind,
    suite: {
      name: suite.name,
      file: relativePath(suite.root, suite.file),
      cases: suite.cases.length,
    },
    origin: options.origin ?? {},
    created_at: now.toISOString(),
    duration_ms: now.getTime() - job.startedAt.getTime(),
    seed: job.seed,
    selection: job.selection.reasons,
    baseline: baseline ? { commit: baseline.commit, branch: baseline.branch, created_at: baseline.created_at } : null,
    trend: baseline?.trend ?? [],
    projected,
    spent: addSpent(sampled.ledger.spent(), calibrated?.spent ?? NOTHING_SPENT),
    baseline_estimate: baseline || job.kind === 'baseline' ? undefined : baselineEstimate(job, sampled),
    suite_changes: baseline
      ? (await import('../../suite/suite-changes.ts')).suiteChanges(baseline.snapshot, suite)
      : [],
    accepted_by: options.acceptedBy,
    earlier_violations: options.earlierViolations,
  }
}

function warningsOnModels({ suite, selection }: Prepared, { ledger }: Sampled): Notice[] {
  if (Object.keys(suite.models).length === 0) return []
  const runs = new Map(ledger.tallies.map((tally) => [tally.case.id, tally.runs]))
  return modelWarnings(suite, selection.cases, ({ id }) => [
    ...new Set(runs.get(id)?.flatMap(({ fingerprint }) => fingerprint?.model ?? [])),
  ])
}

/** A violation that blocks comes before any error, and an error before a floor or a regression. */
function inOrderOfPrecedence({ reasons: ofGate, violations }: Decision, more: Reason[]): Reason[] {
  // The gate knows that the budget ended; the job knows which limit it was, and so what to change.
  const namesLimit = more.some(({ kind }) => kind === 'budget_too_small' || kind === 'budget_cost_unknown')
  const reasons = namesLimit ? ofGate.filter(({ kind }) => kind !== 'budget_too_small') : ofGate
  const deciding = violations.some(({ blocks }) => blocks) ? 1 : 0
  const blocks = more.filter(({ verdict }) => verdict === 'block')
  const errors = more.filter(
    ({ verdict, kind }) => verdict === 'error' && !reasons.some((reason) => reason.kind === kind),
  )
  return [...reasons.slice(0, deciding), ...blocks, ...errors, ...reasons.slice(deciding)]
}

/** A job without secrets cannot be given what its cases lack, so the way forward is a maintainer's label. */
function withAcceptance(reason: Reason, { options }: Prepared): Reason {
  if (reason.kind !== 'unavailable' || !options.withoutSecrets) return reason
  const how = howToAccept(options.origin ?? {})
  return { ...reason, remedy: `${reason.remedy} To merge without them, a maintainer can ${how}.` }
}

function distinct<Told extends Notice>(notices: Told[]): Told[] {
  return [...new Map(notices.map((notice) => [notice.message, notice])).values()]
}

function foreignBaseline({ suite, options: { baseline } }: Prepared): Notice[] {
  if (!baseline || baseline.suite === suite.name) return []
  return [
    {
      kind: 'foreign_baseline',
      message: `The baseline was recorded for the suite ${code(baseline.suite)}, and this is ${code(suite.name)}.`,
      remedy: 'Unless the suite was renamed, give each suite a baseline of its own.',
    },
  ]
}

/** Undefined for a suite of recorded runs, whose baseline takes none. */
function baselineEstimate({ suite }: Prepared, { ledger }: Sampled): Result['baseline_estimate'] {
  const costOf = costFrom(new Map(ledger.tallies.map((tally) => [tally.case.id, tally])))
  const estimate = project(suite.cases, ({ sampling_policy: policy }) => policy.baseline_runs, costOf)
  return estimate.runs > 0 ? estimate : undefined
}
