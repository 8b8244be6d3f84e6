import { ALL, type Case } from '../domain/case.ts'
import type { PropertyRow } from '../domain/decision.ts'
import { isSome, type KnownFinding } from '../domain/findings.ts'
import { groupBy } from '../domain/group-by.ts'
import { ownValue } from '../domain/own-value.ts'
import { isInvariant, type Property } from '../domain/property.ts'
import type { RunRecord } from '../domain/run.ts'
import type { Tally } from '../domain/tally.ts'
import { atMost } from '../stats/at-most.ts'
import { binomialAtMost } from '../stats/binomial.ts'
import { sum } from '../stats/describe.ts'
import { bySlice } from './comparison.ts'
import { readerOf } from './metric-test.ts'
import { hasCompletedRun } from './outcomes.ts'
import { firstRuns, isRecorded } from './planned-runs.ts'
import { partlySelectedFloors } from './rows/floor-rows.ts'
import { OVERALL, type Series } from './series.ts'
import type { Ending, Standing } from './standing.ts'

/** Fewer errors than this in a property's checks are too few to speak of a rate, unless they are all its checks. */
const FEWEST_CHECK_ERRORS = 3

/** What could not be run or checked: what makes the verdict `error`, and what stays within the limits. */
export function missingEvidence(
  standing: Standing,
  ending: Ending,
  properties: readonly PropertyRow[],
): KnownFinding[] {
  const { suite, tallies } = standing
  const excused = ending.accepted && ending.withoutSecrets ? tallies.filter(wasUnavailable) : []
  const counted = excused.length > 0 ? tallies.filter((tally) => !wasUnavailable(tally)) : tallies
  const findings: KnownFinding[] = [
    ...unrunCases(counted, ending),
    ...uncheckedInvariants(counted),
    ...(excused.length > 0 ? [{ kind: 'unrun_excused', cases: idsOf(excused) } as const] : []),
    ...erroredRuns(counted, suite.gate.max_error_rate),
    ...erroredChecks(counted, properties, suite.gate.max_error_rate),
    ...unmeasuredMetrics(standing),
    ...lostMetrics(standing),
  ]
  // A slice or a floor that lacks evidence is news only while the suite as a whole has enough.
  if (findings.some(({ verdict }) => verdict)) return findings
  const ofSlices = uncheckedSlices(standing)
  return [...findings, ...(ofSlices.length > 0 ? ofSlices : uncheckedFloors(standing))]
}

/** The entries of `gate.metrics` for which no run gave a number, or the base has none to hold them against. */
function unmeasuredMetrics({ suite, tallies, family, job, baseline }: Standing): KnownFinding[] {
  if (!tallies.some(hasCompletedRun)) return []
  const groups = groupBy(Object.keys(suite.gate.metrics), (metric) => {
    const valueOf = readerOf(suite, metric)
    if (!tallies.some(({ runs }) => runs.some((run) => valueOf(run) !== undefined))) return 'unmeasured'
    return job === 'check' && baseline && !family.metrics.some((test) => test.metric === metric) ? 'uncompared' : ''
  })
  const [unmeasured, uncompared] = [groups.get('unmeasured'), groups.get('uncompared')]
  return [
    ...(unmeasured ? [{ kind: 'unmeasured_metric', verdict: 'error', metrics: unmeasured } as const] : []),
    ...(uncompared ? [{ kind: 'metric_not_compared', metrics: uncompared } as const] : []),
  ]
}

/** The cases that always gave a metric on the base, and no longer do. A fall could hide in them, if they are many. */
function lostMetrics({ suite, family }: Standing): KnownFinding[] {
  return family.metrics.flatMap(({ metric, slice, cases, valueOf }): KnownFinding[] => {
    const valuesIn = (runs: readonly RunRecord[]): boolean[] =>
      runs.filter(({ error }) => !error).map((run) => valueOf(run) !== undefined)
    // A judge is skipped once an invariant is violated.
    if (slice !== ALL || cases.some(({ tally }) => tally.runs.some((run) => isViolation(run, tally.case)))) return []
    const lost = cases.filter(
      ({ tally, pooled }) =>
        hasCompletedRun(tally) && !valuesIn(tally.runs).includes(true) && !valuesIn(pooled!.runs).includes(false),
    )
    const isFew = lost.length < FEWEST_CHECK_ERRORS || atMost(lost.length / cases.length, suite.gate.max_error_rate)
    // If no case gives it, that has been said.
    if (isFew || lost.length === cases.length) return []
    return [{ kind: 'lost_metric', verdict: 'error', metric, cases: idsOf(lost.map(({ tally }) => tally)) }]
  })
}

function isViolation({ outcomes }: RunRecord, { properties }: Case): boolean {
  return properties.some((one) => isInvariant(one) && outcomes[one.id] === 'fail')
}

export function hasTooManyErrors({ errors, runs }: PropertyRow, limit: number): boolean {
  return errors > 0 && !atMost(errors / (errors + runs), limit) && (errors >= FEWEST_CHECK_ERRORS || runs === 0)
}

/** The cases with no completed run: one finding for each cause. */
function unrunCases(tallies: readonly Tally[], { budgetEnded, withoutSecrets = false }: Ending): KnownFinding[] {
  const unrun = tallies.filter((tally) => !hasCompletedRun(tally))
  const groups = groupBy(unrun, (tally) => {
    if (wasUnavailable(tally)) return 'unavailable'
    if (tally.runs.length > 0) return tally.runs.some(({ error }) => error === 'crash') ? 'crash' : 'transient'
    if (isRecorded(tally.case)) return 'unrecorded'
    return budgetEnded ? 'budget' : 'unrun'
  })
  return Array.from(groups, ([cause, group]): KnownFinding => {
    const found = { verdict: 'error', cases: idsOf(group), detail: faultText(group[0]) } as const
    if (cause === 'unavailable') return { ...found, kind: cause, acceptable: withoutSecrets }
    if (cause !== 'budget') return { ...found, kind: 'no_completed_run', cause }
    const needed = sum(tallies.map((tally) => (isRecorded(tally.case) ? 0 : firstRuns(tally))))
    return { ...found, kind: 'budget_too_small', needed }
  })
}

function wasUnavailable({ runs, case: testCase }: Tally): boolean {
  if (runs.length === 0) return testCase.missing_variables.length > 0
  return runs.every(({ error }) => error === 'unavailable')
}

/** One completed run on which an invariant could not be checked is enough: it might have been violated there. */
function uncheckedInvariants(tallies: readonly Tally[]): KnownFinding[] {
  const unchecked = tallies.flatMap((tally) =>
    tally.case.properties.filter((one) => isInvariant(one) && lacksCheck(tally, one)).map(({ id }) => ({ tally, id })),
  )
  if (!isSome(unchecked)) return []
  const properties = [...new Set(unchecked.map(({ id }) => id))]
  const cases = [...new Set(unchecked.map(({ tally }) => tally.case.id))]
  const detail = errorEvidence(unchecked[0].tally, unchecked[0].id)
  return [{ kind: 'unchecked_invariant', verdict: 'error', properties, cases, detail }]
}

function lacksCheck(tally: Tally, { id, scope }: Property): boolean {
  if (scope === 'case') return hasCompletedRun(tally) && (ownValue(tally.caseOutcomes, id) ?? 'error') === 'error'
  return tally.runs.some((run) => {
    const status = run.outcomes[id]
    if (run.error || status === 'pass' || status === 'fail') return false
    // A judge is skipped on a run that has a violation already.
    return status === 'error' || !isViolation(run, tally.case)
  })
}

function erroredRuns(tallies: readonly Tally[], limit: number): KnownFinding[] {
  const affected = tallies.filter((tally) => tally.runs.some(({ error }) => error))
  // When the cases that never completed hold all the errors, they have been reported already.
  if (!affected.some(hasCompletedRun)) return []
  const faults = affected.flatMap((tally) => tally.runs.flatMap(({ error }) => error ?? []))
  const found = {
    errors: faults.length,
    runs: sum(tallies.map(({ runs }) => runs.length)),
    crashed: faults.includes('crash'),
    cases: idsOf(affected),
    detail: faultText(affected[0]!),
  }
  if (atMost(found.errors / found.runs, limit)) return [{ kind: 'errored_runs', ...found }]
  return [{ kind: 'error_rate', verdict: 'error', limit, ...found }]
}

/** Invariants have no allowance of errors, and are left out. */
function erroredChecks(tallies: readonly Tally[], rows: readonly PropertyRow[], limit: number): KnownFinding[] {
  const erroring = rows.filter((row) => row.errors > 0 && !(row.enforced && row.severity === 'blocking'))
  const groups = groupBy(erroring, (row) => row.enforced && hasTooManyErrors(row, limit))
  return Array.from(groups, ([isOver, properties]): KnownFinding => {
    const { id } = properties[0]
    const example = tallies.find((tally) => errorEvidence(tally, id) !== undefined)
    const found = { properties, case_id: example?.case.id, detail: example && errorEvidence(example, id) }
    return isOver
      ? { kind: 'check_error_rate', verdict: 'error', limit, ...found }
      : { kind: 'errored_checks', ...found }
  })
}

/**
 * Errors that gather in one slice: it has no usable check of a property, or more errors than `max_error_rate` explains.
 * Small slices pass that rate by chance all the time, so the excess must be significant.
 */
function uncheckedSlices({ suite, family }: Standing): KnownFinding[] {
  const entries = family.slices.filter(
    ({ slice, property, series }) => slice !== ALL && property !== OVERALL && series[0]!.enforced,
  )
  const lacking = entries.flatMap(({ slice, property, series }) => {
    const ran = series.filter(({ tally }) => hasCompletedRun(tally))
    const affected = ran.filter((one) => lostRuns(one) > 0).map(({ tally }) => tally)
    const errors = sum(ran.map(lostRuns))
    const usable = sum(ran.map((one) => one.head.runs))
    const byChance = 1 - binomialAtMost(errors - 1, errors + usable, suite.gate.max_error_rate)
    const isLacking = errors > 0 && (usable === 0 || byChance <= suite.gate.alpha / entries.length)
    return isLacking ? [{ slice, property, errors, runs: errors + usable, affected }] : []
  })
  const tests = lacking.map(({ slice, property, errors, runs }) => ({ slice, property, errors, runs }))
  if (!isSome(tests)) return []
  const { affected, property } = lacking[0]!
  const detail = errorEvidence(affected[0]!, property) ?? faultText(affected[0]!)
  return [{ kind: 'unchecked_slice', verdict: 'error', tests, cases: idsOf(affected), detail }]
}

/** The runs that an error kept out of the rate. A crash is in it, as a failure. */
function lostRuns({ tally, ids }: Series): number {
  return tally.runs.filter(({ error, outcomes }) => (error ? error !== 'crash' : outcomes[ids[0]!] === 'error')).length
}

/** The floors whose cases ran, and on which every check ended in error. Nothing shows that they were met. */
function uncheckedFloors(standing: Standing): KnownFinding[] {
  const { suite, comparisons } = standing
  const partial = partlySelectedFloors(standing)
  const floored = Object.keys(suite.gate.floors).filter((slice) => !partial.includes(slice))
  const slices = bySlice(floored.length > 0 ? comparisons : [])
  const names = [
    ...floored.filter((slice) => isUnchecked((slices.get(slice) ?? []).flatMap(({ whole }) => whole ?? []))),
    ...comparisons.flatMap(({ tally, series }) =>
      tally.case.properties
        .filter((one) => one.require && one.enforce && isUnchecked(series.filter(({ ids }) => ids[0] === one.id)))
        .map(() => tally.case.id),
    ),
  ]
  return names.length > 0 ? [{ kind: 'unchecked_floor', verdict: 'error', names }] : []
}

/** A case with no completed run is reported as that, and a judge that was skipped after a violation is no error. */
function isUnchecked(series: readonly Series[]): boolean {
  const hasErrors = ({ tally, ids }: Series): boolean =>
    tally.runs.some(({ error, outcomes }) => !error && ids.some((id) => outcomes[id] === 'error'))
  return series.every((one) => one.head.runs === 0) && series.some(hasErrors)
}

function idsOf(tallies: readonly Tally[]): string[] {
  return tallies.map((tally) => tally.case.id)
}

function faultText({ fault }: Tally): string | undefined {
  return fault?.error && [fault.error.message, fault.error.detail].filter(Boolean).join('\n')
}

function errorEvidence({ findings }: Tally, id: string): string | undefined {
  const finding = ownValue(findings, id)
  return finding?.status === 'error' ? [finding.evidence, finding.detail].filter(Boolean).join('\n') : undefined
}
