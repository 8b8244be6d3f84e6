import type { VNode } from 'preact'
import { ALL } from '../../domain/case.ts'
import type { SliceRow } from '../../domain/decision.ts'
import { difference, fraction, percent, pValue } from '../words/figures.ts'
import { detectableDrop, sliceName, sliceStatus } from '../words/rates.ts'
import { LeftOut, Marked } from './elements.tsx'

const MOST_ROWS = 300

/** Each row's rate and its 95% interval, under the baseline's, on one axis. */
export function IntervalPlot({
  rows,
  labels,
}: {
  rows: readonly SliceRow[]
  labels: [before: string, after: string]
}): VNode {
  const shown = rows.slice(0, MOST_ROWS)
  const ticks = ticksFor(shown)
  const [least = 0] = ticks
  const x = (share: number): string => `${(((share - least) / (1 - least)) * 100).toFixed(2)}%`
  const compared = shown.some((row) => row.baseline)
  return (
    <div class="card flush">
      <table class="plot">
        <thead>
          <tr>
            <th scope="col">Slice</th>
            <th scope="col" class="axis">
              <svg height="16" role="img" aria-label="Pass rate">
                {ticks.map((tick) => (
                  <text x={x(tick)} y="12" text-anchor="middle">
                    {percent(tick)}
                  </text>
                ))}
              </svg>
            </th>
            {compared && (
              <th scope="col" class="figure">
                ○ {labels[0]}
              </th>
            )}
            <th scope="col" class="figure">
              ● {labels[1]}
            </th>
            {compared && <th scope="col">Difference in points</th>}
          </tr>
        </thead>
        <tbody>
          {shown.map((row) => (
            <tr class={`is-${row.status}`}>
              <th scope="row">
                <a
                  href={`#${new URLSearchParams({ slice: row.slice === ALL ? '' : row.slice, property: row.property === '*' ? '' : row.property }).toString()}`}
                >
                  {sliceName(row).replaceAll('`', '')}
                </a>
              </th>
              <td class="axis">
                <svg
                  height="40"
                  role="img"
                  aria-label={`95% interval: ${row.interval?.map(percent).join(' to ') ?? 'none'}`}
                >
                  {ticks.map((tick) => (
                    <line class="grid" x1={x(tick)} x2={x(tick)} y1="0" y2="40" />
                  ))}
                  {row.baseline && <Interval kind="before" y={13} x={x} of={row.baseline} />}
                  <Interval kind="after" y={row.baseline ? 27 : 20} x={x} of={row} />
                </svg>
              </td>
              {compared && <Rate of={row.baseline} label={labels[0]} />}
              <Rate of={row} label={labels[1]} />
              {compared && <Difference row={row} />}
            </tr>
          ))}
        </tbody>
      </table>
      <LeftOut count={rows.length - shown.length} />
    </div>
  )
}

type Measured = Pick<SliceRow, 'rate' | 'interval' | 'passed' | 'runs'>

function Interval({
  kind,
  y,
  x,
  of,
}: {
  kind: string
  y: number
  x: (share: number) => string
  of: Measured
}): VNode | null {
  if (of.rate === null || !of.interval) return null
  return (
    <g class={kind}>
      <line x1={x(of.interval[0])} x2={x(of.interval[1])} y1={y} y2={y} />
      <circle cx={x(of.rate)} cy={y} r="4" />
    </g>
  )
}

function Rate({ of, label }: { of: Measured | null; label: string }): VNode {
  return (
    <td class="figure" data-label={label}>
      {of && of.rate !== null && (
        <>
          {percent(of.rate)} <small>{fraction(of)}</small>
        </>
      )}
    </td>
  )
}

function Difference({ row }: { row: SliceRow }): VNode {
  const test = row.p_value === null || row.status === 'improved' ? '' : ` (${pValue(row.p_value)})`
  const note =
    row.status === 'steady'
      ? `no regression detected; detectable drop: ${detectableDrop(row)}`
      : `${sliceStatus(row)}${test}`
  return (
    <td class="outcome">
      {row.difference && difference(row.difference)}{' '}
      <small>
        <Marked text={note} />
      </small>
    </td>
  )
}

/** Five ticks that end at 100%, as close together as the lowest interval allows. */
function ticksFor(rows: readonly SliceRow[]): number[] {
  const lowest = Math.min(1, ...rows.flatMap((row) => [row.interval?.[0] ?? 1, row.baseline?.interval[0] ?? 1]))
  const step = [5, 10, 15, 20].find((size) => 100 - 4 * size <= lowest * 100) ?? 25
  return [4, 3, 2, 1, 0].map((steps) => (100 - steps * step) / 100)
}
