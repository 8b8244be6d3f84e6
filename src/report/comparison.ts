import { ALL } from '../domain/case.ts'
import type { ComparedSide, MetricSummary, SideComparison } from '../domain/comparison.ts'
import type { SliceRow } from '../domain/decision.ts'
import { LIMITS } from '../domain/limits.ts'
import { ownValue } from '../domain/own-value.ts'
import { clip, code, formatCount, plural } from '../domain/text.ts'
import { isWhole } from '../gate/contest.ts'
import { OVERALL } from '../gate/series.ts'
import { sum } from '../stats/describe.ts'
import { bullets, paragraphs, prose, table } from './comment/markdown.ts'
import { columns, line } from './terminal/lines.ts'
import { amount, difference, dollars, duration, fraction, name, percent, rate } from './words/figures.ts'

const MOST_SLICES = 40
const MOST_FLIPS = 5
const CALLS: Partial<Record<SliceRow['status'], string>> = { improved: 'better', regressed: 'worse' }
const METRICS = new Map([
  ['cost_usd', { title: 'Cost of a run', show: dollars }],
  ['latency_ms', { title: 'Latency', show: duration }],
])

/** One table: a column for each side. A row with no title holds the differences of the one above. */
export function comparisonTable({ sides }: SideComparison): { header: string[]; rows: string[][] } {
  const all = <Key>(keysOf: (side: ComparedSide) => Key[]): Key[] => [...new Set(sides.flatMap(keysOf))]
  const slices = all((side) => side.slices.filter(({ property }) => property === OVERALL).map(({ slice }) => slice))
  const pair = <Cell>(title: string, cells: (Cell | undefined)[], ...shows: ((cell: Cell) => string)[]): string[][] =>
    shows
      .map((show, index) => [index === 0 ? title : '', ...cells.map((cell) => (cell === undefined ? '' : show(cell)))])
      .filter((row) => row.slice(1).some(Boolean))
  const rateRows = (slice: string): string[][] =>
    pair(
      slice === ALL ? 'Pass rate' : name(slice),
      sides.map((side) => side.slices.find((row) => row.slice === slice && row.property === OVERALL)),
      rate,
      (row) => (row.difference ? [difference(row.difference), CALLS[row.status]].filter(Boolean).join(' ') : ''),
    )
  const metricRows = (metric: string): string[][] => {
    const { title, show } = METRICS.get(metric) ?? { title: name(metric), show: amount }
    const signed = (value: number): string => `${value < 0 ? '−' : '+'}${show(Math.abs(value))}`
    const moved = ({ difference: move }: MetricSummary): string =>
      !move
        ? ''
        : [
            signed(move.value),
            move.interval && `(${move.interval.map(signed).join(' to ')})`,
            move.status !== 'steady' && move.status,
          ]
            .filter(Boolean)
            .join(' ')
    const cells = sides.map((side) => ownValue(side.metrics, metric))
    return pair(title, cells, ({ value }) => show(value), moved)
  }
  const rows = [
    ...slices.slice(0, MOST_SLICES).flatMap(rateRows),
    ...all((side) => Object.keys(side.violations)).flatMap((id) =>
      pair(
        `Violations of ${name(id)}`,
        sides.map((side) => ownValue(side.violations, id)),
        formatCount,
      ),
    ),
    ...all((side) => Object.keys(side.metrics)).flatMap(metricRows),
    ['Runs', ...sides.map(({ runs }) => formatCount(runs))],
  ]
  return { header: ['', ...sides.map((side) => name(side.name))], rows }
}

/** What the table comes to, a paragraph for each side. */
export function comparisonSentences({ sides, budget_ended: budgetEnded }: SideComparison): string[] {
  const [reference] = sides as [ComparedSide]
  return [
    ...(budgetEnded ? ['The budget ended before the comparison did. `--resume` goes on with it.'] : []),
    ...sides.map((side) => [...(side === reference ? [] : verdictOn(side, reference)), ...troubleOf(side)].join(' ')),
  ].filter(Boolean)
}

export function methodSentence({ alpha, seed }: SideComparison): string {
  const made = seed === undefined ? '' : ` Seed ${seed}.`
  return `Differences are from the first side, rates in points, with 95% intervals. The chance that any is called in error is at most ${percent(alpha)}.${made}`
}

function verdictOn(side: ComparedSide, reference: ComparedSide): string[] {
  const whole = side.slices.find(isWhole)
  if (!whole?.difference)
    return [`${name(side.name)} could not be compared: it shares no checked case with ${name(reference.name)}.`]
  const call = CALLS[whole.status]
  const flips = (isWorse: boolean): string => {
    const cases = side.flipped.filter(
      (row) => row.passed / row.runs < row.reference.passed / row.reference.runs === isWorse,
    )
    const shown = (isWorse ? cases : cases.toReversed())
      .slice(0, MOST_FLIPS)
      .map((row) => `${name(row.case_id)} (${fraction(row.reference)} → ${fraction(row)})`)
    const more = cases.length > shown.length ? ` and ${formatCount(cases.length - shown.length)} more` : ''
    return cases.length > 0 ? `Flipped to ${isWorse ? 'failing' : 'passing'}: ${shown.join(', ')}${more}.` : ''
  }
  const needed = side.runs_to_settle ?? Infinity
  const settle =
    needed <= LIMITS.runsPerCase / 10
      ? `About ${plural(needed, 'run')} of each case would settle a difference of that size.`
      : 'More runs are unlikely to settle it.'
  return [
    call
      ? `${name(side.name)} is ${call} than ${name(reference.name)}: ${difference(whole.difference)} points.`
      : `${name(side.name)} and ${name(reference.name)} are too close to call: ${difference(whole.difference)} points. ${settle}`,
    flips(true),
    flips(false),
  ].filter(Boolean)
}

function troubleOf({
  name: side,
  violations,
  errors,
  first_error: first,
  missing_cases: missing,
}: ComparedSide): string[] {
  const violated = sum(Object.values(violations))
  return [
    violated > 0 && `${name(side)} has ${plural(violated, 'violation')} of an invariant.`,
    errors > 0 && `${plural(errors, 'run')} of ${name(side)} ended in error: ${code(clip(first ?? '', 200))}.`,
    missing > 0 && `${name(side)} has no outcome for ${plural(missing, 'case')}, which its differences leave out.`,
  ].filter((sentence) => sentence !== false)
}

export function comparisonMarkdown(comparison: SideComparison): string {
  const { header, rows } = comparisonTable(comparison)
  return `${paragraphs([
    bullets(comparisonSentences(comparison).map((sentence) => prose(sentence, 2000))),
    table(
      header.map((cell, index) => `${prose(cell)}${index > 0 ? ':' : ''}`),
      rows.map((row) => row.map((cell) => prose(cell))),
    ),
    prose(methodSentence(comparison)),
  ])}\n`
}

export function comparisonText(comparison: SideComparison): string {
  const { header, rows } = comparisonTable(comparison)
  const cells = [header, ...rows].map((row) => row.map((cell) => line(cell.replaceAll('`', ''))))
  return [columns(cells), methodSentence(comparison), ...comparisonSentences(comparison)].join('\n\n')
}
