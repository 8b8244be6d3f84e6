import { asText, type Json } from '../../domain/json.ts'
import { isMoment } from '../../facts/fact.ts'
import { findFacts } from '../../facts/find-facts.ts'
import type { ClaimSpec } from './schema.ts'

const PLAIN_NUMBER = /^\s*-?\d+(?:\.\d+)?\s*$/
const BOOLEANS = new Map([
  ['true', true],
  ['yes', true],
  ['false', false],
  ['no', false],
])

function numberOf(value: Json): number | null {
  if (typeof value === 'number') return value
  if (typeof value !== 'string') return null
  if (PLAIN_NUMBER.test(value)) return Number(value)
  return findFacts(value).flatMap((fact) => (isMoment(fact) ? [] : fact.value))[0] ?? null
}

/** A value as the claim's type, read in any spelling, or `null` if it is not one. */
export function typed(value: Json | undefined, type: ClaimSpec['type']): Json {
  if (value === undefined || value === null) return null
  switch (type) {
    case 'string':
      return asText(value)
    case 'number':
      return numberOf(value)
    case 'integer':
      return Number.isInteger(numberOf(value)) ? numberOf(value) : null
    case 'boolean':
      return BOOLEANS.get(asText(value).trim().toLowerCase()) ?? null
    case 'date':
      return findFacts(asText(value)).find((fact) => fact.kind === 'date')?.value ?? null
    case undefined:
      return value
  }
}
