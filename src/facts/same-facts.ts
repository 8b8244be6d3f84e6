import { findFacts } from './find-facts.ts'

/** The sorted, normalised facts that a text states, so that two wordings can be compared. */
export function factKeys(text: string): string[] {
  return [...new Set(findFacts(text).map((fact) => String(fact.value)))].toSorted()
}
