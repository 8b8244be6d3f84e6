/** `value <= limit`, forgiving rounding: a p-value or a rate that equals its limit on paper must count as equal. */
export function atMost(value: number, limit: number): boolean {
  return value <= limit + Math.abs(limit) * 1e-9
}
