import { hash } from 'node:crypto'
import { canonicalJson } from './json.ts'

/** A short digest of a value, whatever the order of its keys. Stored files hold these: never change the recipe. */
export function hashOf(value: unknown): string {
  return hash('sha256', canonicalJson(value), 'hex').slice(0, 16)
}

/** A seed that depends on all its parts. It fits a signed 32-bit integer, which every provider accepts. */
export function deriveSeed(...parts: (string | number)[]): number {
  return Number.parseInt(hash('sha256', JSON.stringify(parts), 'hex').slice(0, 8), 16) >>> 1
}
