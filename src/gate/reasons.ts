import type { FloorRow, Reason, Violation } from '../domain/decision.ts'
import type { Notice } from '../domain/notice.ts'
import { code, listNames, plural } from '../domain/text.ts'
import type { Flagged } from './flagged.ts'
import { type RateTest, read } from './rate-test.ts'
import { percent, points, testName, testNames } from './wording.ts'

interface Causes {
  violations: readonly Violation[]
  errors: readonly Notice[]
  /** The tests that the budget stopped when they were already at their level. */
  cutShort: readonly Flagged[]
  floors: readonly FloorRow[]
  regressions: ReadonlyMap<RateTest, Flagged>
}

/** In the order that decides the verdict: violations, then missing evidence, then floors and regressions. */
export function reasonsOf({ violations, errors, cutShort, floors, regressions }: Causes): Reason[] {
  const block = (notice: Notice): Reason => ({ ...notice, verdict: 'block' })
  const error = (notice: Notice): Reason => ({ ...notice, verdict: 'error' })
  const ofSlices = [...regressions].filter(([, { slice }]) => slice !== undefined)
  const ofCases = [...regressions].filter(([, { slice }]) => slice === undefined)
  return [
    ...violated(violations.filter(({ blocks }) => blocks)).map(block),
    ...[...errors, ...stoppedAtLevel(cutShort)].map(error),
    ...missedFloors(floors.filter(({ missed }) => missed)).map(block),
    ...regression('regression', ofSlices).map(block),
    ...regression('case_regression', ofCases).map(block),
  ]
}

function violated(violations: readonly Violation[]): Notice[] {
  const [first] = violations
  if (!first) return []
  const properties = [...new Set(violations.map(({ property }) => property))]
  const cases = [...new Set(violations.map(({ case_id }) => case_id))]
  const verb = properties.length === 1 ? 'was' : 'were'
  return [
    {
      kind: 'violation',
      message: `${listNames(properties)} ${verb} violated in ${plural(cases.length, 'case')}: ${listNames(cases)}.`,
      remedy: 'Mend the behaviour. A violation that is known and accepted for now belongs under `waivers`.',
      case_id: first.case_id,
      property: first.property,
    },
  ]
}

function stoppedAtLevel(tests: readonly Flagged[]): Notice[] {
  const [first] = tests
  if (!first) return []
  return [
    {
      kind: 'budget_amid_evidence',
      message: `The budget ended while the runs so far showed a significant drop in ${testNames(tests)}.`,
      remedy: 'Treat it as a likely regression. To confirm or clear it, raise `budget` and re-run the job.',
      slice: first.slice,
      property: first.property,
    },
  ]
}

function missedFloors(floors: readonly FloorRow[]): Notice[] {
  const [first] = floors
  if (!first) return []
  const others = floors.length > 1 ? ` ${plural(floors.length - 1, 'more floor was', 'more floors were')} missed.` : ''
  return [
    {
      kind: 'floor',
      message: `At ${percent(first.rate)}, ${testName(first)} is below its floor of ${code(first.text)}.${others}`,
      remedy: 'Mend the failing cases. `passband noise` measures a floor that an unchanged system keeps.',
      slice: first.slice,
      case_id: first.case_id,
      property: first.property,
    },
  ]
}

function regression(kind: string, regressed: readonly [RateTest, Flagged][]): Notice[] {
  const [worst] = regressed.toSorted(([a], [b]) => read(b).drop - read(a).drop)
  if (!worst) return []
  const [test, flagged] = worst
  const others = regressed.length > 1 ? ` ${plural(regressed.length - 1, 'more test')} regressed.` : ''
  return [
    {
      kind,
      message: `The pass rate of ${testName(flagged)} fell by ${points(read(test).drop)}.${others}`,
      remedy: 'Mend the change, or have a maintainer accept it if the drop is intended.',
      slice: flagged.slice,
      case_id: flagged.case_id,
      property: flagged.property,
    },
  ]
}
