import type { Fact } from './fact.ts'

/** The quantities, dates and times that a text states, in order. */
export function findFacts(text: string): Fact[] {
  return [...text.matchAll(/\d+(?:\.\d+)?/g)].map(({ 0: digits, index }) => ({
    kind: 'number',
    value: Number(digits),
    readings: [Number(digits)],
    start: index,
    end: index + digits.length,
    text: digits,
  }))
}
