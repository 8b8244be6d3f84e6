import { LIMITS } from '../domain/limits.ts'

export function nestsTooDeep(value: unknown, levelsLeft: number = LIMITS.depth): boolean {
  if (typeof value !== 'object' || value === null) return false
  if (levelsLeft === 0) return true
  for (const inner of Array.isArray(value) ? value : Object.values(value)) {
    if (typeof inner === 'object' && nestsTooDeep(inner, levelsLeft - 1)) return true
  }
  return false
}
