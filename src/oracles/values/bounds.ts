export interface Bounds {
  min?: number
  max?: number
}

export function isWithin(value: number, { min = -Infinity, max = Infinity }: Bounds): boolean {
  return value >= min && value <= max
}

/** "from 1 to 5", "at least 1", "at most 5", "exactly 3". */
export function boundsText({ min, max }: Bounds): string {
  if (min === undefined) return `at most ${max}`
  if (max === undefined) return `at least ${min}`
  return min === max ? `exactly ${min}` : `from ${min} to ${max}`
}

/** The numbers outside the bounds, in words. */
export function outsideText({ min, max }: Bounds): string {
  return [min !== undefined && `below ${min}`, max !== undefined && `above ${max}`].filter(Boolean).join(' or ')
}
