import type { EnvironmentChange, Rows } from '../../domain/decision.ts'
import type { JobFinding } from '../../domain/findings.ts'
import type { Notice } from '../../domain/notice.ts'
import { relativePath } from '../../domain/relative-path.ts'
import { RESULT_FORMAT, type Result } from '../../domain/result.ts'
import { code } from '../../domain/text.ts'
import { decide, type Decided } from '../../gate/decide.ts'
import { modelWarnings } from '../../models/model-warnings.ts'
import { inWords } from '../../report/words/findings.ts'
import { costFrom, project } from '../../sampling/projection.ts'
import { addSpent, NOTHING_SPENT } from '../../sampling/spend.ts'
import { snapshotOf } from '../../suite/snapshot.ts'
import type { Prepared } from './prepare.ts'
import { promptChanges } from './prompt-changes.ts'
import { reuseOf } from './reuse.ts'
import type { Sampled } from './sample-job.ts'
import type { Work } from './work.ts'

interface Found {
  rows: Rows & Pick<Result, 'projected' | 'recheck' | 'pool'> & Partial<Pick<Result, 'trend'>>
  findings: JobFinding[]
}

/** The job's one decision, with all that the reports say around it. */
export async function resultOf(
  work: Work,
  sampled: Sampled,
  { rows, findings }: Found,
): Promise<Result & Pick<Decided, 'exitCode'>> {
  const { job, sides } = work
  const { suite, options, host, calibrated } = job
  const { baseline } = options
  const { reference } = sampled
  const decision = decide(job.kind, [
    ...(options.reasons ?? []),
    ...sampled.findings.filter(({ verdict }) => verdict),
    ...(calibrated?.reasons ?? []),
    ...(options.warnings ?? []),
    ...foreignBaseline(job),
    ...findings,
    ...sampled.findings.filter(({ verdict }) => !verdict),
    ...(calibrated?.warnings ?? []),
    ...warningsOnModels(job, sampled),
    ...suite.warnings,
  ])
  const prompts = await promptChanges(work, sampled)
  // A digest of the prompt says nothing that its difference does not.
  const told = (changes: EnvironmentChange[]): EnvironmentChange[] =>
    changes.filter(({ name }) => !prompts || name !== 'prompt')
  const now = host.now()
  const before = reference.commit?.suite ? snapshotOf(reference.commit.suite) : baseline?.snapshot
  return {
    format: RESULT_FORMAT,
    ...inWords(decision, options.origin),
    trend: baseline?.trend ?? [],
    ...rows,
    exitCode: decision.exitCode,
    prompt_changes: prompts?.length ? prompts : undefined,
    environment_changes: told(rows.environment_changes),
    violations: rows.violations.map((row) => ({
      ...row,
      environment_changes: row.environment_changes && told(row.environment_changes),
    })),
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
    base_runs: reference.baseRuns > 0 ? { commit: options.baseCommit!, runs: reference.baseRuns } : undefined,
    reuse: reuseOf(sampled.tallies),
    spent: addSpent(sides.spent(), calibrated?.spent ?? NOTHING_SPENT),
    baseline_estimate: baseline || job.kind === 'baseline' ? undefined : baselineEstimate(job, sampled),
    suite_changes: before ? (await import('../../suite/suite-changes.ts')).suiteChanges(before, suite) : [],
    accepted_by: options.acceptedBy,
    earlier_violations: options.earlierViolations,
  }
}

function warningsOnModels({ suite, selection }: Prepared, { tallies }: Sampled): Notice[] {
  if (Object.keys(suite.models).length === 0) return []
  const runs = new Map(tallies.map((tally) => [tally.case.id, tally.runs]))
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
function baselineEstimate({ suite }: Prepared, { tallies }: Sampled): Result['baseline_estimate'] {
  const costOf = costFrom(new Map(tallies.map((tally) => [tally.case.id, tally])))
  const estimate = project(suite.cases, ({ sampling_policy: policy }) => policy.baseline_runs, costOf)
  return estimate.runs > 0 ? estimate : undefined
}
