/** A distribution over the whole numbers from `start`. */
export interface Distribution {
  start: number
  mass: ArrayLike<number>
}

/** Against the peak, less than this cannot reach the last digit of a sum taken near the middle. */
const NEGLIGIBLE = 1e-18

/** Drops the negligible ends, so that the width of a sum grows with the square root of its terms. */
export function trimmed(start: number, mass: Float64Array): Distribution {
  let peak = 0
  for (const value of mass) if (value > peak) peak = value
  let from = 0
  let to = mass.length
  while (mass[from]! < peak * NEGLIGIBLE) from++
  while (mass[to - 1]! < peak * NEGLIGIBLE) to--
  return { start: start + from, mass: mass.subarray(from, to) }
}

/** The distribution of the sum of two independent values, less its negligible ends. */
function convolve(a: Distribution, b: Distribution): Distribution {
  const [short, long] = a.mass.length < b.mass.length ? [a.mass, b.mass] : [b.mass, a.mass]
  const sum = new Float64Array(short.length + long.length - 1)
  for (let i = 0; i < short.length; i++) {
    const weight = short[i]!
    if (weight === 0) continue
    for (let j = 0; j < long.length; j++) sum[i + j]! += weight * long[j]!
  }
  return trimmed(a.start + b.start, sum)
}

/** The sum of `count` independent copies, by repeated doubling. */
export function convolveCopies(one: Distribution, count: number): Distribution {
  if (count === 1) return one
  const half = convolveCopies(one, Math.floor(count / 2))
  const doubled = convolve(half, half)
  return count % 2 === 0 ? doubled : convolve(doubled, one)
}

/** The sum of all, joined in halves so that the wide convolutions are few. */
export function convolveAll(parts: readonly Distribution[]): Distribution {
  if (parts.length <= 1) return parts[0] ?? { start: 0, mass: [1] }
  const middle = Math.floor(parts.length / 2)
  return convolve(convolveAll(parts.slice(0, middle)), convolveAll(parts.slice(middle)))
}

/** The chances of at least, and of at most, `value`. */
export function tailsAt({ start, mass }: Distribution, value: number): { atLeast: number; atMost: number } {
  let atLeast = 0
  let atMost = 0
  for (let i = 0; i < mass.length; i++) {
    if (start + i >= value) atLeast += mass[i]!
    if (start + i <= value) atMost += mass[i]!
  }
  return { atLeast: Math.min(1, atLeast), atMost: Math.min(1, atMost) }
}
