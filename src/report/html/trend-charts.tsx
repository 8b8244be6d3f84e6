import type { VNode } from 'preact'
import { ALL } from '../../domain/case.ts'
import type { TrendPoint } from '../../domain/result.ts'
import { day, percent } from '../words/figures.ts'
import { LeftOut } from './elements.tsx'

const MOST_SLICES = 36
const MOST_POINTS = 100
const HEIGHT = 48

/** A small line for each slice, all on one scale. */
export function TrendCharts({ trend }: { trend: readonly TrendPoint[] }): VNode {
  const points = trend.slice(-MOST_POINTS)
  const slices = Object.keys(points.at(-1)?.rates ?? {}).toSorted((a, b) => Number(b === ALL) - Number(a === ALL))
  const lines = slices.slice(0, MOST_SLICES).map((slice) => ({
    slice,
    values: points.flatMap((point, index) =>
      Object.hasOwn(point.rates, slice) ? [{ point, index, share: point.rates[slice] ?? 0 }] : [],
    ),
  }))
  const lowest = Math.min(0.9, ...lines.flatMap(({ values }) => values.map(({ share }) => share)))
  const least = Math.floor(lowest * 10) / 10
  const x = (index: number): number => (points.length === 1 ? 100 : (index / (points.length - 1)) * 100)
  const y = (share: number): number => ((1 - share) / (1 - least)) * HEIGHT
  return (
    <>
      <div class="multiples">
        {lines.map(({ slice, values }) => (
          <figure class="card trend">
            <figcaption>
              {slice === ALL ? 'all cases' : slice} <b>{percent(values.at(-1)?.share ?? 0)}</b>
            </figcaption>
            <svg height={HEIGHT + 18} role="img" aria-label={values.map(({ share }) => percent(share)).join(', ')}>
              <line class="grid" x1="0" x2="100%" y1="0" y2="0" />
              <line class="grid" x1="0" x2="100%" y1={HEIGHT} y2={HEIGHT} />
              <svg height={HEIGHT} viewBox={`0 0 100 ${HEIGHT}`} preserveAspectRatio="none">
                <polyline
                  points={values.map(({ index, share }) => `${x(index).toFixed(1)},${y(share).toFixed(1)}`).join(' ')}
                />
              </svg>
              {values.map(({ point, index, share }) => (
                <circle cx={`${x(index).toFixed(1)}%`} cy={y(share).toFixed(1)} r={values.length > 20 ? 1.5 : 2.5}>
                  <title>{`${percent(share)} on ${day(point.created_at)} ${point.commit?.slice(0, 7) ?? ''}`}</title>
                </circle>
              ))}
              <text x="0" y={HEIGHT + 15}>
                scale: {percent(least)} to 100%
              </text>
            </svg>
          </figure>
        ))}
      </div>
      <LeftOut count={slices.length - MOST_SLICES} />
    </>
  )
}
