/** The point in `[low, high]` at which `reached` turns from false to true. */
export function bisect(reached: (x: number) => boolean, low: number, high: number, steps = 55): number {
  for (let step = 0; step < steps; step++) {
    const middle = (low + high) / 2
    if (reached(middle)) high = middle
    else low = middle
  }
  return high
}

/** The least whole number in `[low, high]` from which on `holds` is true, if any. */
export function leastWhole(low: number, high: number, holds: (value: number) => boolean): number | undefined {
  if (!holds(high)) return undefined
  while (low < high) {
    const middle = Math.floor((low + high) / 2)
    if (holds(middle)) high = middle
    else low = middle + 1
  }
  return high
}
