export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0)
}

export function mean(values: readonly number[]): number {
  return sum(values) / values.length
}

/** The value below which `share` of the values lie, interpolated between neighbours. */
export function quantile(values: readonly number[], share: number): number {
  const work = [...values]
  const position = share * (work.length - 1)
  const rank = Math.floor(position)
  select(work, rank)
  const below = work[rank]!
  if (position === rank) return below
  const above = work.reduce((least, value, index) => (index > rank && value < least ? value : least), Infinity)
  return below + (position - rank) * (above - below)
}

/** Hoare's selection: puts the value of this rank in its place, with none larger before it and none smaller after. */
function select(values: number[], rank: number): void {
  for (let low = 0, high = values.length - 1; low < high;) {
    const pivot = values[rank]!
    let left = low
    let right = high
    while (left <= right) {
      while (values[left]! < pivot) left++
      while (values[right]! > pivot) right--
      if (left > right) break
      const moved = values[left]!
      values[left++] = values[right]!
      values[right--] = moved
    }
    if (right < rank) low = left
    if (left > rank) high = right
  }
}

export function median(values: readonly number[]): number {
  return quantile(values, 0.5)
}

/** The unbiased sample variance, of two values or more. */
export function variance(values: readonly number[]): number {
  const centre = mean(values)
  return values.reduce((total, value) => total + (value - centre) ** 2, 0) / (values.length - 1)
}
