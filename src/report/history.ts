import { ALL } from '../domain/case.ts'
import { ownValue } from '../domain/own-value.ts'
import type { TrendPoint } from '../domain/result.ts'
import { columns, line } from './terminal/lines.ts'
import { commit, day, dollars, name, percent } from './words/figures.ts'

/** Where a point does not say what moved, a step of this size counts. */
const PLAIN_STEP = 0.15

interface Move {
  point: TrendPoint
  from: number
  to: number
}

/** Each slice's rate and cost after each baseline job, and the commits at which one moved. */
export function describeHistory(trend: readonly TrendPoint[], slices: readonly string[]): string {
  const cell = (point: TrendPoint, slice: string): string => {
    const [rate, usd] = [ownValue(point.rates, slice), ownValue(point.costs, slice)]
    return [rate !== undefined && percent(rate), usd !== undefined && dollars(usd)].filter(Boolean).join(' ')
  }
  const rows = trend.map((point) => [
    `${day(point.created_at)} ${point.commit?.slice(0, 7) ?? ''}`,
    ...slices.map((slice) => cell(point, slice)),
  ])
  const moves = slices.flatMap((slice) =>
    stepsOf(trend, slice)
      .filter(({ point, from, to }) =>
        point.moved ? point.moved.includes(slice) && percent(from) !== percent(to) : Math.abs(to - from) >= PLAIN_STEP,
      )
      .map((step) => `${subjectOf(slice)} ${step.to < step.from ? 'fell' : 'rose'} ${inWords(step)}.`),
  )
  const table = columns([['', ...slices.map((slice) => line(slice))], ...rows])
  const costs = trend.some(({ costs: known }) => known && Object.keys(known).length > 0)
    ? ', and the cost of a run'
    : ''
  return [
    `The pass rate after each baseline job${costs}:`,
    table,
    moves.join('\n') || 'No slice has moved by more than chance.',
  ].join('\n\n')
}

/** Names the commit at which an eroded slice lost most. */
export function largestFall(trend: readonly TrendPoint[], slice: string, since: string): string {
  const [worst] = stepsOf(trend, slice)
    .filter(({ point, from, to }) => point.created_at > since && to < from)
    .toSorted((a, b) => a.to - a.from - (b.to - b.from))
  return worst ? `${subjectOf(slice)} fell most ${inWords(worst)}.` : ''
}

function stepsOf(trend: readonly TrendPoint[], slice: string): Move[] {
  const points = trend.filter(({ rates }) => Object.hasOwn(rates, slice))
  return points.slice(1).map((point, at) => ({ point, from: points[at]!.rates[slice]!, to: point.rates[slice]! }))
}

function subjectOf(slice: string): string {
  return slice === ALL ? 'The overall rate' : name(slice)
}

function inWords({ point, from, to }: Move): string {
  return `${point.commit ? `at ${commit(point.commit)}` : `on ${day(point.created_at)}`}, from ${percent(from)} to ${percent(to)}`
}
