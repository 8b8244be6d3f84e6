function logFactorial(n: number): number {
  if (n < 30) {
    let product = 1
    for (let k = 2; k <= n; k++) product *= k
    return Math.log(product)
  }
  const stirling = 1 / (12 * n) - 1 / (360 * n ** 3) + 1 / (1260 * n ** 5)
  return n * Math.log(n) - n + Math.log(2 * Math.PI * n) / 2 + stirling
}

/** The chance of exactly `k` successes in `n` tries. */
export function binomialMass(k: number, n: number, chance: number): number {
  if (k < 0 || k > n) return 0
  if (chance <= 0) return k === 0 ? 1 : 0
  if (chance >= 1) return k === n ? 1 : 0
  const ways = logFactorial(n) - logFactorial(k) - logFactorial(n - k)
  return Math.exp(ways + k * Math.log(chance) + (n - k) * Math.log1p(-chance))
}

/** The chance of at most `k` successes in `n` tries. */
export function binomialAtMost(k: number, n: number, chance: number): number {
  if (k < 0) return 0
  if (k >= n || chance <= 0) return 1
  if (chance >= 1) return 0
  // The sum runs away from the mean, so that its terms shrink and it can stop early.
  if (k > n * chance) return 1 - sumDownFrom(n - k - 1, n, 1 - chance)
  return sumDownFrom(k, n, chance)
}

function sumDownFrom(k: number, n: number, chance: number): number {
  let term = binomialMass(k, n, chance)
  let sum = term
  for (let x = k; x > 0 && term > sum * 1e-17; x--) {
    term *= (x * (1 - chance)) / ((n - x + 1) * chance)
    sum += term
  }
  return Math.min(1, sum)
}
