import type { Case } from '../domain/case.ts'
import type { GateSettings } from '../domain/suite.ts'
import type { Family } from './family.ts'
import type { RateTest } from './rate-test.ts'

/** A test of a slice or of a single case, by name. */
export interface Flagged {
  slice?: string
  case_id?: string
  property: string
  cases: Case[]
}

/** Those of the enforced tests that meet `condition` and would block if they regressed, each under its first name. */
export function blockingTests(
  family: Family,
  settings: GateSettings,
  condition: (test: RateTest) => boolean,
): Map<RateTest, Flagged> {
  const found = new Map<RateTest, Flagged>()
  const casesOf = (test: RateTest): Case[] => test.series.map(({ tally }) => tally.case)
  const blockingSlices = settings.regressions === 'block' ? family.slices : []
  for (const { slice, property, test } of blockingSlices) {
    if (!test?.enforced || found.has(test) || !condition(test)) continue
    found.set(test, { slice, property, cases: casesOf(test) })
  }
  for (const [{ tally, ids }, test] of family.cases) {
    const blocksAlone = settings.cases === 'block' || tally.case.on_regression === 'block'
    if (!test.enforced || !blocksAlone || !condition(test)) continue
    found.set(test, { case_id: tally.case.id, property: ids[0]!, cases: casesOf(test) })
  }
  return found
}

export function keyOf({ slice, case_id, property }: Omit<Flagged, 'cases'>): string {
  return JSON.stringify([slice, case_id, property])
}
