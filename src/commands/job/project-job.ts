import type { Case } from '../../domain/case.ts'
import { UsageError } from '../../domain/problem.ts'
import type { Projection } from '../../domain/result.ts'
import type { Budget } from '../../domain/suite.ts'
import { code, formatCount, listNames, plural } from '../../domain/text.ts'
import { pooledCase } from '../../gate/comparison.ts'
import { isRecorded, planOf } from '../../gate/planned-runs.ts'
import { runsToFill, usablePooledRuns } from '../../gate/pool-rounds.ts'
import { costFrom, project } from '../../sampling/projection.ts'
import { atMost } from '../../stats/at-most.ts'
import { sum } from '../../stats/describe.ts'
import { isReusable } from '../../world/stage.ts'
import type { CalibrationPlan } from '../calibrate/in-gate.ts'
import { baseRunsFor, type Gaps, notFromCheckout } from './gaps.ts'
import type { Prepared } from './prepare.ts'

/** The runs of a case that the job makes before it looks at any outcome. */
export function firstRunsOf({ kind, options }: Prepared, testCase: Case, gaps?: Gaps): number {
  if (kind === 'check' || isRecorded(testCase) || gaps?.recheckable.has(testCase)) return planOf(testCase).first
  return runsToFill(testCase, usablePooledRuns(testCase, pooledCase(testCase, options.baseline)))
}

/** Undefined for a suite in which no property names labels. */
export async function calibrationOf(job: Prepared): Promise<CalibrationPlan | undefined> {
  if (!job.suite.cases.some(({ properties }) => properties.some(({ calibration }) => calibration))) return undefined
  return (await import('../calibrate/in-gate.ts')).planCalibration(job)
}

/** The runs and the cost of the job: before any top-up, and at most. Refuses a budget that could not decide anything. */
export function projectJob(job: Prepared, gaps?: Gaps): Projection {
  const { kind, suite, selection, options } = job
  const costOf = costFrom(options.baseline?.cases)
  const atBase = new Set(gaps?.unanswered.filter((one) => !notFromCheckout(one)))
  const ofBase = (one: Case, runs: number): number => (atBase.has(one) ? baseRunsFor(one, runs) : 0)
  const firstOf = (testCase: Case): number => firstRunsOf(job, testCase, gaps)
  const mostOf = (testCase: Case): number => {
    const { max_runs: maxRuns, baseline_runs: baselineRuns } = testCase.sampling_policy
    if (kind === 'baseline') return baselineRuns
    return pooledCase(testCase, options.baseline) || atBase.has(testCase) ? maxRuns : firstOf(testCase)
  }
  const least = project(selection.cases, (one) => firstOf(one) + ofBase(one, firstOf(one)), costOf)
  const most = project(selection.cases, (one) => mostOf(one) + ofBase(one, mostOf(one)), costOf)
  const baseRuns = sum(selection.cases.map((one) => ofBase(one, firstOf(one))))
  const { runs: runLimit = Infinity, usd: usdLimit = Infinity } = suite.budget
  // Runs that are given stored responses are free, and the base commit may turn out to have no such suite.
  const mayBeFree = options.reuse && selection.cases.some(isReusable)
  if (kind === 'check' && least.runs - baseRuns > runLimit && !mayBeFree) {
    throw new UsageError({
      place: { file: suite.file },
      message: `The budget of ${plural(runLimit, 'run')} is too small for the first runs: ${formatCount(least.runs)}, for ${plural(selection.cases.length, 'selected case')}.`,
      remedy: `Raise ${code('budget.runs')} to at least ${least.runs}, and further to leave room for top-ups; or select fewer cases, or move some to ${code('tier: scheduled')}.`,
    })
  }
  return {
    runs: Math.min(least.runs, runLimit),
    base_runs: baseRuns > 0 ? baseRuns : undefined,
    max_runs: Math.min(most.runs, runLimit),
    cost_usd: least.cost_usd === null ? null : least.cost_usd * shareWithin(least.runs, runLimit),
    max_cost_usd: most.cost_usd === null ? null : Math.min(most.cost_usd * shareWithin(most.runs, runLimit), usdLimit),
  }
}

function shareWithin(runs: number, limit: number): number {
  return runs > limit ? limit / runs : 1
}

/** One line for the log, before the first run. */
export function describeProjection(
  { selection, suite, seed, options }: Prepared,
  projected: Projection,
  calibration?: CalibrationPlan,
): string {
  const cases = `${formatCount(selection.cases.length)} of ${plural(suite.cases.length, 'case')}`
  const recorded = selection.cases.some(isRecorded)
  const cost = (usd: number | null): string =>
    usd === null || usd === 0 ? '' : ` (about $${usd.toFixed(usd < 0.1 ? 4 : 2)})`
  const parts = [
    ...(projected.runs > 0 || !recorded ? [`${plural(projected.runs, 'run')}${cost(projected.cost_usd)}`] : []),
    ...(projected.base_runs ? [`${formatCount(projected.base_runs)} of them at the base commit`] : []),
    ...(projected.max_runs > projected.runs
      ? [`up to ${formatCount(projected.max_runs)}${cost(projected.max_cost_usd)} where there is doubt`]
      : []),
    ...(recorded ? ['all recorded runs'] : []),
    ...(projected.cost_usd === null ? ['cost unknown'] : []),
    ...(options.reuse && selection.cases.some(isReusable) ? ['less what is reused'] : []),
  ]
  const notes = [...describeCalibration(calibration?.due ?? []), ...describeShortfall(projected, suite.budget)]
  return [`${cases}: ${parts.join(', ')}.`, ...notes, `Seed ${seed}.`].join(' ')
}

/** A calibration is due because something in it changed, so an earlier one does not tell its cost. */
function describeCalibration(due: CalibrationPlan['due']): string[] {
  if (due.length === 0) return []
  const checks = plural(sum(due.map((one) => one.checks)), 'check')
  return [
    `Calibrating ${listNames([...new Set(due.map(({ id }) => id))])} adds ${checks} by a model, at a cost not yet known.`,
  ]
}

function describeShortfall({ cost_usd: firstUsd }: Projection, { usd }: Budget): string[] {
  if (usd === undefined || firstUsd === null || atMost(firstUsd, usd)) return []
  return [`The budget of $${usd} is likely to end before the first runs do.`]
}
