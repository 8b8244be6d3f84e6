import { asText, type Json } from '../../domain/json.ts'
import { allMatches } from '../../expressions/pattern.ts'
import { factsClaimed } from './facts-claimed.ts'
import type { ClaimSpec } from './schema.ts'
import { typed } from './typed.ts'

function captured(text: string, pattern: string, flags: string | undefined): string[] {
  return allMatches(text, pattern, flags).map(
    ([whole, ...groups]) => groups.find((group) => group !== undefined) ?? whole,
  )
}

/** A claim that needs no model, from the value at its path. It is `null` if the reply does not make it. */
export function takeClaim(claim: ClaimSpec, source: Json | undefined): Json {
  const { pattern, flags, fact, pick, type } = claim
  if (pattern === undefined && fact === undefined) return typed(source, type)
  const text = source === undefined || source === null ? '' : asText(source)
  const parts = pattern === undefined ? [text] : captured(text, pattern, flags)
  const found = fact ? parts.flatMap((part) => factsClaimed(part, claim)) : parts
  if (type === 'boolean') return found.length > 0
  const values = found.map((value) => typed(value, type)).filter((value) => value !== null)
  return pick === 'all' ? values : (values.at(pick === 'last' ? -1 : 0) ?? null)
}
