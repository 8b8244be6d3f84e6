export function mean(values: readonly number[]): number {
  let sum = 0
  for (const value of values) sum += value
  return sum / values.length
}

/** The value below which `share` of the values lie, interpolated between neighbours. */
export function quantile(values: readonly number[], share: number): number {
  const sorted = new Float64Array(values).sort()
  const position = share * (sorted.length - 1)
  const below = sorted[Math.floor(position)]!
  return below + (position % 1) * (sorted[Math.ceil(position)]! - below)
}

export function median(values: readonly number[]): number {
  return quantile(values, 0.5)
}

/** The unbiased sample variance, of two values or more. */
export function variance(values: readonly number[]): number {
  const centre = mean(values)
  let sum = 0
  for (const value of values) sum += (value - centre) ** 2
  return sum / (values.length - 1)
}
