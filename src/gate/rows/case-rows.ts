import type { CaseProperty, CaseRow, Violation } from '../../domain/decision.ts'
import { ownValue } from '../../domain/own-value.ts'
import type { Property } from '../../domain/property.ts'
import { relativePath } from '../../domain/relative-path.ts'
import type { Status } from '../../domain/run.ts'
import type { Tally } from '../../domain/tally.ts'
import type { Comparison } from '../comparison.ts'
import { checksOf, failuresIn, pooledChecks } from '../outcomes.ts'
import { type RateTest, statusOf } from '../rate-test.ts'
import type { Standing } from '../standing.ts'

export function caseRows(
  standing: Standing,
  violations: readonly Violation[],
  blocks: (test: RateTest) => boolean,
): CaseRow[] {
  const fileName = relativeNames(standing.suite.root)
  const rows = standing.comparisons.map((comparison): CaseRow => {
    const { case: testCase, runs, fault } = comparison.tally
    const properties: Record<string, CaseProperty> = {}
    for (const property of testCase.properties) {
      properties[property.id] = caseProperty(standing, comparison, property, blocks)
    }
    const retries = runs.reduce((sum, run) => sum + (run.retries ?? 0), 0)
    return {
      id: testCase.id,
      intent: testCase.intent,
      slices: testCase.slices,
      file: fileName(testCase.place.file),
      line: testCase.place.line,
      runs: runs.length,
      errors: runs.filter(({ error }) => error).length,
      retries: retries > 0 ? retries : undefined,
      fault,
      properties,
    }
  })

  const byId = new Map(violations.length > 0 ? rows.map((row) => [row.id, row]) : [])
  for (const violation of violations) {
    if (violation.blocks) byId.get(violation.case_id)!.properties[violation.property]!.blocks = true
  }
  return rows
}

function caseProperty(
  { suite, family, baseline }: Standing,
  { tally, series }: Comparison,
  property: Property,
  blocks: (test: RateTest) => boolean,
): CaseProperty {
  const rated = series.find(({ ids }) => ids[0] === property.id)
  const test = rated && family.cases.get(rated)
  const head = rated ? rated.head : checksOf(tally, property)
  const base = rated ? rated.base : pooledChecks(tally.case, property, baseline)
  const row: CaseProperty = {
    passed: head.passed,
    runs: head.runs,
    status: statusOf(test, suite.gate.min_drop),
    outcomes: lettersOf(tally, property),
  }
  if (base) row.baseline = base
  if (base && failuresIn(base) === 0 && failuresIn(head) > 0) row.newly_fails = true
  if (test && blocks(test)) row.blocks = true
  const finding = ownValue(tally.findings, property.id)
  if (finding) row.finding = finding
  return row
}

function lettersOf({ runs, caseOutcomes }: Tally, { id, scope }: Property): string {
  if (scope === 'case') return letterOf(caseOutcomes, id)
  let letters = ''
  for (const { outcomes } of runs) letters += letterOf(outcomes, id)
  return letters
}

function letterOf(outcomes: Record<string, Status>, id: string): string {
  return ownValue(outcomes, id)?.[0] ?? '-'
}

/** Thousands of cases may share a file. */
function relativeNames(root: string): (file: string) => string {
  const names = new Map<string, string>()
  return (file) => {
    if (!names.has(file)) names.set(file, relativePath(root, file))
    return names.get(file)!
  }
}
