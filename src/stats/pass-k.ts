/** The unbiased estimate of the chance that `k` runs all pass. There is none from fewer than `k` runs. */
export function passK(passed: number, runs: number, k: number): number | undefined {
  if (k > runs) return undefined
  if (k > passed) return 0
  let chance = 1
  for (let drawn = 0; drawn < k; drawn++) chance *= (passed - drawn) / (runs - drawn)
  return chance
}
