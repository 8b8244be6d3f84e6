import type { Fact } from './fact.ts'
import { scanFacts } from './scan-facts.ts'

/** The quantities, dates and times that a text states, in order. List markers, idioms and identifiers are left out. */
export function findFacts(text: string): Fact[] {
  return scanFacts(text).filter((fact) => !fact.aside)
}
