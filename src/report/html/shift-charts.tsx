import type { VNode } from 'preact'
import type { Shift } from '../../domain/decision.ts'
import { percent } from '../words/figures.ts'
import { metricValue, shiftSentence } from '../words/shifts.ts'
import { LeftOut, Marked } from './elements.tsx'

const MOST_SHIFTS = 60
const HEIGHT = 64

export function ShiftCharts({ shifts }: { shifts: readonly Shift[] }): VNode {
  return (
    <>
      <div class="multiples wider">
        {shifts.slice(0, MOST_SHIFTS).map((shift) => (
          <figure class="card">
            <figcaption>
              <Marked text={shiftSentence(shift)} />
            </figcaption>
            {shift.histogram ? <Histogram metric={shift.metric} {...shift.histogram} /> : <Bars {...shift} />}
          </figure>
        ))}
      </div>
      <LeftOut count={shifts.length - MOST_SHIFTS} />
    </>
  )
}

/** The two sides have different numbers of runs, so the bars are shares. */
function Histogram({ metric, edges, baseline, current }: NonNullable<Shift['histogram']> & { metric: string }): VNode {
  const sides = [sharesOf(baseline), sharesOf(current)]
  const tallest = Math.max(...sides.flat()) || 1
  const bin = 100 / Math.max(1, current.length)
  return (
    <svg height={HEIGHT + 18} role="img" aria-label="Histogram of the baseline and of this job">
      {sides.map((shares, side) =>
        shares.map((share, index) => (
          <rect
            class={side === 0 ? 'before' : 'after'}
            x={`${((index + 0.08 + side * 0.42) * bin).toFixed(2)}%`}
            width={`${(bin * 0.4).toFixed(2)}%`}
            y={(HEIGHT * (1 - share / tallest)).toFixed(1)}
            height={((HEIGHT * share) / tallest).toFixed(1)}
          />
        )),
      )}
      <line class="grid" x1="0" x2="100%" y1={HEIGHT} y2={HEIGHT} />
      <text x="0" y={HEIGHT + 15}>
        {metricValue(metric, edges[0] ?? 0)}
      </text>
      <text x="100%" y={HEIGHT + 15} text-anchor="end">
        {metricValue(metric, edges.at(-1) ?? 0)}
      </text>
    </svg>
  )
}

function Bars({ metric, kind, baseline, current }: Shift): VNode {
  const isShare = kind === 'share' || kind === 'new_category'
  const full = isShare ? 1 : Math.max(Math.abs(baseline), Math.abs(current)) || 1
  return (
    <svg height={HEIGHT + 8} role="img" aria-label="Bars for the baseline and for this job">
      {[baseline, current].map((value, side) => (
        <>
          <text x="0" y={side * 36 + 12}>
            {side === 0 ? 'baseline' : 'now'} {isShare ? percent(value) : metricValue(metric, value)}
          </text>
          <rect class="track" y={side * 36 + 17} height="10" rx="2" width="100%" />
          <rect
            class={side === 0 ? 'before' : 'after'}
            y={side * 36 + 17}
            height="10"
            rx="2"
            width={`${((Math.abs(value) / full) * 100).toFixed(2)}%`}
          />
        </>
      ))}
    </svg>
  )
}

function sharesOf(counts: readonly number[]): number[] {
  const total = counts.reduce((sum, count) => sum + count, 0) || 1
  return counts.map((count) => count / total)
}
