// Every job needs these two, so they are not worth the start-up time of a library of distributions.

function density(z: number): number {
  return Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI)
}

/** The chance that a standard normal exceeds `z`, with a small relative error even far in the tail. */
export function normalTail(z: number): number {
  if (z < 0) return 1 - normalTail(-z)
  if (z > 2.5) {
    // Laplace's continued fraction.
    let fraction = z
    for (let k = 120; k >= 1; k--) fraction = z + k / fraction
    return density(z) / fraction
  }
  let term = z
  let sum = z
  for (let k = 3; term > sum * 1e-17; k += 2) {
    term *= (z * z) / k
    sum += term
  }
  return 0.5 - density(z) * sum
}

/** The `z` that a standard normal exceeds with this chance. */
export function criticalZ(tail: number): number {
  if (tail > 0.5) return -criticalZ(1 - tail)
  // Newton's method on the logarithm, which is concave: from a start above the root it never overshoots.
  let z = Math.sqrt(-2 * Math.log(tail))
  for (let step = 0; step < 50; step++) {
    const reached = normalTail(z)
    const move = (Math.log(reached / tail) * reached) / density(z)
    z += move
    if (Math.abs(move) < 1e-12) break
  }
  return z
}
