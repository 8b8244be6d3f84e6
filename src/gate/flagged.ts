import { ALL, type Case } from '../domain/case.ts'
import type { Reshuffle, TestName } from '../domain/decision.ts'
import { type GateSettings, MIN_DROP } from '../domain/suite.ts'
import type { Tally } from '../domain/tally.ts'
import { atMost } from '../stats/at-most.ts'
import { exactTest } from '../stats/exact-test.ts'
import { differenceOf, reshuffleVariance, standsOutP } from '../stats/reshuffle.ts'
import type { Family } from './family.ts'
import { hasRegressed, type RateTest, read, strataOf } from './rate-test.ts'
import { OVERALL } from './series.ts'

/** Amid a reshuffle, the chance that the whole suite stands out by luck, and that any other slice does. */
const WHOLE_LEVEL = 0.05
const SLICES_LEVEL = 0.02
/** A case is listed as moved if its own runs show that at this level. */
const MOVED_LEVEL = 0.05

/** A test of a slice or of a single case, by name. */
export interface Flagged extends TestName {
  cases: Case[]
  drop: number
}

/** Those of the enforced tests that meet `condition` and would block if they regressed, each under its first name. */
export function blockingTests(
  family: Family,
  settings: GateSettings,
  condition: (test: RateTest) => boolean,
): Map<RateTest, Flagged> {
  const found = new Map<RateTest, Flagged>()
  const flag = (test: RateTest, name: TestName): void =>
    void found.set(test, { ...name, cases: test.series.map(({ tally }) => tally.case), drop: read(test).drop })
  const reshuffleOf = reshuffles(family)
  const caseCount = new Set(Array.from(family.cases.keys(), ({ tally }) => tally)).size
  const otherSlices = new Set(family.slices.map(({ slice }) => slice)).size - 1

  for (const { slice, property, test } of settings.regressions === 'block' ? family.slices : []) {
    if (!test?.enforced || found.has(test) || !condition(test)) continue
    const reshuffle = settings.reshuffles === 'block' ? undefined : reshuffleOf(property)
    const level = slice === ALL ? WHOLE_LEVEL : SLICES_LEVEL / otherSlices
    if (!reshuffle || atMost(standsOutP(strataOf(test.series), reshuffle), level)) flag(test, { slice, property })
  }
  for (const [{ tally, ids }, test] of family.cases) {
    if (!test.enforced || !condition(test)) continue
    // A suite that raises `min_drop` has said how much of the whole it will let go.
    const { drop } = read(test)
    const isTolerated = settings.min_drop > MIN_DROP && drop < settings.min_drop * caseCount
    // A reshuffle explains no fall that is larger than all its moves together.
    const isExplained = (): boolean => (reshuffleOf(ids[0]!) ?? 0) * caseCount >= drop ** 2
    const byDefault = (): boolean => settings.regressions === 'block' && !isTolerated && !isExplained()
    const blocks = tally.case.on_regression === 'block' || (settings.cases ? settings.cases === 'block' : byDefault())
    if (blocks) flag(test, { case_id: tally.case.id, property: ids[0]! })
  }
  return found
}

/**
 * A few lucky runs look like a gain. So before gains excuse a regression, every case that could gain needs all its runs.
 * Taking only those that did would count their bad luck and nobody's good luck.
 */
export function excusingGains(family: Family, minDrop: number): Tally[] {
  if (!family.enforced.some((test) => hasRegressed(test, minDrop))) return []
  const reshuffleOf = reshuffles(family)
  const gained = family.slices.flatMap(({ slice, property, test }) => {
    if (slice !== ALL || !test || !reshuffleOf(property)) return []
    return test.series.filter(({ base }) => base.passed < base.runs).map(({ tally }) => tally)
  })
  return [...new Set(gained)]
}

export function keyOf({ slice, case_id, property }: TestName): string {
  return JSON.stringify([slice, case_id, property])
}

/** By property: the variance of a case's difference, if the change reshuffles which cases hold it. */
function reshuffles({ slices }: Family): (property: string) => number | undefined {
  const known = new Map<string, number | undefined>()
  return (property) => {
    if (!known.has(property)) {
      const test = slices.find((entry) => entry.slice === ALL && entry.property === property)?.test
      known.set(property, test && reshuffleVariance(strataOf(test.series)))
    }
    return known.get(property)
  }
}

/** The cases that a reshuffle moved, the furthest first. It is told where something regressed and does not block. */
export function reshuffleRows(family: Family, excused: readonly string[]): Reshuffle | undefined {
  const reshuffleOf = reshuffles(family)
  const property = excused.toSorted((a, b) => Number(b === OVERALL) - Number(a === OVERALL)).find(reshuffleOf)
  const test = family.slices.find((entry) => entry.slice === ALL && entry.property === property)?.test
  if (property === undefined || !test) return undefined
  const moves = strataOf(test.series)
    .map((stratum, index) => ({ stratum, case_id: test.series[index]!.tally.case.id, ...exactTest([stratum]) }))
    .filter(({ worse, better }) => atMost(Math.min(worse, better), MOVED_LEVEL))
    .map(({ case_id, stratum }) => ({ case_id, ...stratum, size: differenceOf(stratum) }))
    .toSorted((a, b) => Math.abs(b.size) - Math.abs(a.size))
  const listed = (sign: number): Reshuffle['worse'] =>
    moves.filter(({ size }) => size * sign > 0).map(({ case_id, base, head }) => ({ case_id, baseline: base, ...head }))
  return { property, worse: listed(-1), better: listed(1) }
}
