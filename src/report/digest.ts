import { ALL } from '../domain/case.ts'
import type { CaseProperty, CaseRow, FloorRow, MetricRow, Regression, SliceRow, Violation } from '../domain/decision.ts'
import { groupBy } from '../domain/group-by.ts'
import { ownValue } from '../domain/own-value.ts'
import type { Result } from '../domain/result.ts'
import { isInSlice } from '../gate/comparison.ts'
import { OVERALL } from '../gate/series.ts'
import { hasMoved, movedRows } from './moved-rows.ts'
import { name } from './words/figures.ts'

/** One property of one case. */
export interface Check {
  row: CaseRow
  property: string
  counts: CaseProperty
}

export interface ViolationGroup {
  property: string
  blocks: boolean
  /** The one that most needs a reader comes first. */
  violations: [Violation, ...Violation[]]
}

/** A result, sorted into what the reports tell. */
export interface Digest {
  result: Result
  /** What the baseline is called in a sentence. */
  base: string
  cases: Map<string, CaseRow>
  groups: ViolationGroup[]
  /** The slices' rows that moved, worst first, without those that only repeat another. */
  moved: SliceRow[]
  /** The rows `*` that did not move, or were not compared. */
  still: SliceRow[]
  whole?: SliceRow
  compared: boolean
  regressedCases: Check[]
  newlyFailing: Check[]
  improvedCases: Check[]
  /** Checks that failed, and that none of the above tells of. */
  otherFailures: Check[]
  missedFloors: FloorRow[]
  /** The gated metrics that regressed. A slice is left out where the whole suite did. */
  movedMetrics: MetricRow[]
}

const URGENCY = { new: 0, existing: 1, waived: 2 }

export function digestOf(result: Result): Digest {
  const overalls = result.slices.filter((row) => row.property === OVERALL)
  const moved = movedRows(result.slices, overalls)
  const regressed = result.metrics?.filter(({ status }) => status === 'regressed') ?? []
  return {
    result,
    base: baseName(result),
    cases: new Map(result.cases.map((row) => [row.id, row])),
    groups: groupViolations(result.violations),
    moved,
    still: overalls.filter((row) => !hasMoved(row)),
    whole: overalls.find((row) => row.slice === ALL),
    compared: result.slices.some((row) => row.status !== 'not_compared'),
    ...movedCases(result),
    missedFloors: result.floors.filter((floor) => floor.missed),
    movedMetrics: regressed.filter(
      (row) =>
        !regressed.some(
          (all) => all !== row && all.slice === ALL && all.metric === row.metric && all.blocks === row.blocks,
        ),
    ),
  }
}

function baseName({ baseline, base_runs: baseRuns }: Result): string {
  if (baseline?.branch) return name(baseline.branch)
  return baseRuns ? 'the base commit' : 'the baseline'
}

export function hasBase({ baseline, base_runs: baseRuns }: Result): boolean {
  return baseline !== null || baseRuns !== undefined
}

/** What a maintainer accepts by accepting this result: the slices first, and then the single cases, worst first. */
export function regressionsShown(result: Result): Regression[] {
  const rounded = (size: number): number => Number(size.toPrecision(3))
  const slices = result.slices
    .filter((row) => row.status === 'regressed' && row.enforced)
    .map(({ slice, property, cases, difference }) => ({
      slice,
      property,
      cases,
      size: rounded(-(difference?.value ?? 0)),
    }))
  const cases = movedCases(result).regressedCases.flatMap(({ row, property, counts: { baseline, passed, runs } }) =>
    baseline ? [{ case_id: row.id, property, size: rounded(baseline.passed / baseline.runs - passed / runs) }] : [],
  )
  const metrics = (result.metrics ?? [])
    .filter(({ status }) => status === 'regressed')
    .map(({ slice, metric, move }) => ({ slice, metric, size: rounded(move) }))
  return [...slices, ...metrics, ...cases]
}

/** The enforced rates that fail where there is nothing to compare them with: of new cases, or of new properties. */
export function uncomparedFailures({ result, otherFailures, compared }: Digest): Check[] {
  const rated = ratedProperties(result)
  const isNew = ({ property, counts }: Check): boolean => counts.status === 'not_compared' && rated.includes(property)
  return compared ? otherFailures.filter(isNew) : []
}

export function checkOf(digest: Digest, caseId: string, property: string): Check | undefined {
  const row = digest.cases.get(caseId)
  const counts = row && ownValue(row.properties, property)
  return row && counts && { row, property, counts }
}

/** Whether the oracle looked at all runs of the case at once, and so has a single outcome for them. */
export function spansRuns({ row, counts }: Check): boolean {
  return counts.outcomes.length === 1 && row.runs > 1
}

/** A failure that shows why a slice fell: a crash, if most of them were. */
export function exampleOf(digest: Digest, slice: SliceRow): Check | undefined {
  const wanted = slice.property === OVERALL ? slice.mostly : slice.property
  const properties = wanted === undefined ? ratedProperties(digest.result) : [wanted]
  const failures = (slice.worst_cases ?? [])
    .flatMap((id) => properties.flatMap((property) => checkOf(digest, id, property) ?? []))
    .filter(({ counts }) => counts.finding?.status === 'fail')
  const errors = failures.reduce((sum, { row }) => sum + row.errors, 0)
  const failed = failures.reduce((sum, { counts }) => sum + counts.runs - counts.passed, 0)
  const crash = failures.find(({ counts }) => counts.finding?.excerpt?.error)
  return crash && 2 * errors > failed ? crash : failures[0]
}

/** The failure that does most to keep a floor from being met. */
export function floorExampleOf(digest: Digest, { case_id, slice = ALL, property }: FloorRow): Check | undefined {
  if (case_id !== undefined) return checkOf(digest, case_id, property)
  const rated = ratedProperties(digest.result)
  return [...digest.regressedCases, ...digest.newlyFailing, ...digest.otherFailures].find(
    (check) => rated.includes(check.property) && isInSlice(check.row, slice),
  )
}

function ratedProperties({ properties }: Result): string[] {
  return properties.filter((row) => row.severity === 'distributional' && row.enforced).map((row) => row.id)
}

function groupViolations(violations: readonly Violation[]): ViolationGroup[] {
  const sorted = violations.toSorted(
    (a, b) => Number(b.blocks) - Number(a.blocks) || URGENCY[a.status] - URGENCY[b.status],
  )
  const groups = groupBy(sorted, ({ blocks, property }) => `${blocks} ${property}`)
  return Array.from(groups.values(), (group) => ({
    property: group[0].property,
    blocks: group[0].blocks,
    violations: group,
  }))
}

function movedCases(
  result: Result,
): Pick<Digest, 'regressedCases' | 'newlyFailing' | 'improvedCases' | 'otherFailures'> {
  const violated = new Set(result.violations.map((row) => `${row.case_id}\n${row.property}`))
  // These are never tested, so nothing can be said of chance, however often they fail.
  const unenforced = new Set(result.properties.filter((row) => !row.enforced).map((row) => row.id))
  const regressedCases: Check[] = []
  const newlyFailing: Check[] = []
  const improvedCases: Check[] = []
  const otherFailures: Check[] = []
  for (const row of result.cases) {
    for (const [property, counts] of Object.entries(row.properties)) {
      if (counts.status === 'improved') improvedCases.push({ row, property, counts })
      else if (counts.passed === counts.runs || violated.has(`${row.id}\n${property}`)) continue
      else if (counts.status === 'regressed') regressedCases.push({ row, property, counts })
      else if (counts.newly_fails && !unenforced.has(property)) newlyFailing.push({ row, property, counts })
      else otherFailures.push({ row, property, counts })
    }
  }
  return {
    regressedCases: regressedCases.toSorted(worstFirst),
    newlyFailing: newlyFailing.toSorted(worstFirst),
    improvedCases,
    otherFailures: otherFailures.toSorted(worstFirst),
  }
}

function worstFirst({ counts: a }: Check, { counts: b }: Check): number {
  return Number(b.blocks ?? false) - Number(a.blocks ?? false) || a.passed * b.runs - b.passed * a.runs
}
