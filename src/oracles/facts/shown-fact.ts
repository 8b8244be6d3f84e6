import { code } from '../../domain/text.ts'
import type { Span } from '../../facts/fact.ts'
import type { PlacedFact } from '../../facts/facts-in.ts'
import type { Unsupported } from '../../facts/ground.ts'
import { factKey } from '../../facts/same-facts.ts'
import { around } from '../quote.ts'

const MOST_LISTED = 10

function shownSpan(span: Span & { kind?: string; unit?: string }, within: string, key: string | undefined): string {
  if (key !== undefined && span.text === within.trim()) return `${key}: ${span.text}`
  // Some groups of an IBAN or a card, cut from the rest, would get past the redactor.
  const isAmongGroups = /\d ?$/.test(within.slice(Math.max(0, span.start - 2), span.start)) && /^\d{4}/.test(span.text)
  return isAmongGroups ? around(within, span.start, span.end) : span.text
}

/** A fact as it was written. One end of a range also shows what the other end made of it: "3 (3 business_day)". */
export function shownFact({ fact, within, key }: PlacedFact): string {
  const written = shownSpan(fact, within, key)
  const isBorrowed = /^[\d.,]+$/.test(written) && fact.kind !== 'number'
  return isBorrowed ? `${written} (${factKey(fact).replace('_', ' ')})` : written
}

export function shownUnsupported({ span, within, key }: Unsupported): string {
  return shownSpan(span, within, key)
}

export function shownNearest(unsupported: Unsupported): string | undefined {
  const nearest = unsupported.nearest()
  return typeof nearest === 'object' ? shownFact(nearest) : nearest
}

/** One line for each value, where there are several. */
export function listUnsupported(all: Unsupported[]): string | undefined {
  if (all.length < 2) return undefined
  const lines = all.slice(0, MOST_LISTED).map((one) => {
    const nearest = shownNearest(one)
    return shownUnsupported(one) + (nearest ? ` (nearest: ${nearest})` : '')
  })
  return [...lines, ...(all.length > MOST_LISTED ? [`and ${all.length - MOST_LISTED} more`] : [])].join('\n')
}

export function subjectOf(path: string): string {
  return path === 'output' ? 'The output' : code(path)
}
