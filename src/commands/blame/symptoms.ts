import { ALL } from '../../domain/case.ts'
import type { CaseRow } from '../../domain/decision.ts'
import { groupBy } from '../../domain/group-by.ts'
import type { Result } from '../../domain/result.ts'
import { isInSlice } from '../../gate/comparison.ts'
import { OVERALL } from '../../gate/series.ts'
import type { Rates } from '../../stats/change-point.ts'
import type { Counts } from '../../stats/counts.ts'
import { mean } from '../../stats/describe.ts'

const MOST_CASES = 12
const MOST_SYMPTOMS = 3
/** The cases were picked for having fallen, so their rates count as only so many runs. */
const WEIGHTS = { good: 30, bad: 10 }

/** Something that fell, and the few cases that show it best. */
export interface Symptom extends Rates {
  name: string
  cases: string[]
  property: string
  /** Whether the fall is itself a crash, so that a state which crashes is bad and not just broken. */
  crashes: boolean
}

/** New violations first, then the rates that regressed. A fall whose cases an earlier one covers is left out. */
export function symptomsOf(result: Result): Symptom[] {
  const rows = new Map(result.cases.map((row) => [row.id, row]))
  const rated = result.properties.filter((row) => row.enforced && row.severity === 'distributional').map(({ id }) => id)
  const violations = groupBy(
    result.violations.filter(({ status, blocks }) => status === 'new' && blocks),
    ({ property }) => property,
  )
  const slices = result.slices
    .filter(({ status, enforced }) => status === 'regressed' && enforced)
    .toSorted((a, b) => a.difference!.value - b.difference!.value || Number(a.slice === ALL) - Number(b.slice === ALL))
  const found = [
    ...Array.from(violations, ([id, all]) =>
      symptomOf(
        id,
        id,
        all.map(({ case_id: one }) => rows.get(one)!),
      ),
    ),
    ...slices.map(({ slice, property, mostly }) => {
      const members = result.cases.filter((row) => isInSlice(row, slice))
      const ids = property === OVERALL ? (mostly ? [mostly] : rated) : [property]
      const worst = ids.flatMap((id) => symptomOf(slice, id, members) ?? [])
      return worst.toSorted((a, b) => a.bad.passed - b.bad.passed)[0]
    }),
    ...rated.map((id) => {
      const cases = result.cases.filter(({ properties }) => properties[id]?.status === 'regressed')
      return symptomOf(cases.length === 1 ? cases[0]!.id : id, id, cases)
    }),
  ].filter((symptom) => symptom !== undefined)
  const isCovered = ({ cases }: Symptom, index: number): boolean =>
    2 * cases.filter((id) => found.slice(0, index).some((other) => other.cases.includes(id))).length >= cases.length
  return found.filter((symptom, index) => !isCovered(symptom, index)).slice(0, MOST_SYMPTOMS)
}

function symptomOf(name: string, property: string, rows: CaseRow[]): Symptom | undefined {
  const rateOf = ({ passed, runs }: Counts): number => passed / runs
  const falls = rows
    .flatMap((row) => {
      const counts = row.properties[property]
      return counts?.runs
        ? [{ row, counts, good: counts.baseline ? rateOf(counts.baseline) : 1, bad: rateOf(counts) }]
        : []
    })
    .filter(({ good, bad }) => good > bad)
    .toSorted((a, b) => b.good - b.bad - (a.good - a.bad))
  if (!falls[0]) return undefined
  const least = (falls[0].good - falls[0].bad) / 3
  const worst = falls.filter(({ good, bad }) => good - bad >= least).slice(0, MOST_CASES)
  const weighed = (key: 'good' | 'bad'): Counts => ({
    passed: mean(worst.map((one) => one[key])) * WEIGHTS[key],
    runs: WEIGHTS[key],
  })
  return {
    name,
    property,
    cases: worst.map(({ row }) => row.id),
    good: weighed('good'),
    bad: weighed('bad'),
    crashes:
      2 * mean(worst.map(({ row }) => row.errors)) > mean(worst.map(({ counts }) => counts.runs - counts.passed)),
  }
}
