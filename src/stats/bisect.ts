/** The point in `[low, high]` at which `reached` turns from false to true. */
export function bisect(reached: (x: number) => boolean, low: number, high: number, steps = 55): number {
  for (let step = 0; step < steps; step++) {
    const middle = (low + high) / 2
    if (reached(middle)) high = middle
    else low = middle
  }
  return high
}
