import type { Notice } from '../../domain/notice.ts'
import { relativePath } from '../../domain/relative-path.ts'
import { RESULT_FORMAT, type Projection, type Result } from '../../domain/result.ts'
import { code } from '../../domain/text.ts'
import type { Assessment } from '../../gate/assess.ts'
import { decide } from '../../gate/decide.ts'
import { modelWarnings } from '../../models/model-warnings.ts'
import { inWords } from '../../report/words/findings.ts'
import { costFrom, project } from '../../sampling/projection.ts'
import { addSpent, NOTHING_SPENT } from '../../sampling/spend.ts'
import type { Prepared } from './prepare.ts'
import type { Sampled } from './sample-job.ts'

/** The gate's decision, with all that the reports say around it. */
export async function resultOf(
  job: Prepared,
  sampled: Sampled,
  { rows, findings }: Assessment,
  projected: Projection,
): Promise<Result> {
  const { suite, options, host, calibrated } = job
  const { baseline } = options
  const decision = decide(job.kind, [
    ...(options.reasons ?? []),
    ...sampled.reasons,
    ...(calibrated?.reasons ?? []),
    ...(options.warnings ?? []),
    ...foreignBaseline(job),
    ...findings,
    ...sampled.warnings,
    ...(calibrated?.warnings ?? []),
    ...warningsOnModels(job, sampled),
    ...suite.warnings,
  ])
  const now = host.now()
  return {
    format: RESULT_FORMAT,
    ...inWords(decision, options.origin),
    ...rows,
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
