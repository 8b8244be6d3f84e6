import type { Quantity } from '../fact.ts'

export type Interval = readonly [low: number, high: number]

/** The most that rounding may move a value, as a share of it: with no word of warning, and after "about" or "over". */
const SILENT = 0.05
const HEDGED = 0.2

/** Between systems of measurement, writers round: 350 °F is given as 180 °C. */
const CONVERTED = 0.03

export function exactly(value: number): Interval {
  const noise = Number.isInteger(value) ? Math.min(1e-6, Math.abs(value) * 1e-12) : Math.abs(value) * 1e-12
  return [value - noise, value + noise]
}

/** The true values for which a careful writer could have written this reading of the quantity. */
export function roundedFrom(quantity: Quantity, reading: number): Interval {
  const [low, high] = exactly(reading)
  const size = Math.abs(reading)
  const silent = Math.min(silentStep(quantity) / 2, size * SILENT)
  if (!quantity.hedge) return [low - silent, high + silent]
  const step = Math.max(roundness(size), quantity.step ?? 0)
  if (quantity.hedge === 'about') return widened([low, high], Math.min(step / 2, size * HEDGED))
  const reach = Math.min(isThreshold(quantity, size) ? 0.99 : step, size * HEDGED)
  // "A loss of over 40" is below -40.
  const isAbove = (quantity.hedge === 'over') === reading * quantity.value >= 0
  return isAbove ? [low - silent, high + reach] : [low - reach, high + silent]
}

/** "Orders over $50" and "under 23 kg" state a rule, so they may only drop decimals. "Over $50 million" is rounded. */
function isThreshold({ kind, unit, hedge, scale }: Quantity, size: number): boolean {
  const isPriceOrMeasure = kind === 'money' || (kind === 'number' && unit !== undefined)
  return isPriceOrMeasure && hedge !== 'nearly' && !scale && size < 1000
}

export function convertedFrom(quantity: Quantity, reading: number): Interval {
  const size = Math.abs(reading)
  const margin = Math.max(size * CONVERTED, Math.min((quantity.step ?? 1) / 2, size * 0.1))
  return widened(roundedFrom(quantity, reading), quantity.unit?.startsWith('°') ? Math.max(margin, 1) : margin)
}

function widened([low, high]: Interval, margin: number): Interval {
  return [low - margin, high + margin]
}

/** A price or a period is exact as written. A rate or a measure may have lost its decimals. */
function silentStep({ kind, unit, step, scale }: Quantity): number {
  if (kind === 'money' && !scale) return step ? Math.min(step, 0.01) : 0
  return step ?? (kind === 'percent' || (kind === 'number' && unit) ? 1 : 0)
}

/** What a round number is a multiple of: 100 for 1,200, and 5 for 45. */
function roundness(value: number): number {
  if (!Number.isInteger(value) || value === 0) return 0
  let step = 1
  while (value % (step * 10) === 0) step *= 10
  return value % (step * 5) === 0 && value > step * 5 ? step * 5 : step
}
