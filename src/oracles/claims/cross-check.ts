import { isObject, type Json } from '../../domain/json.ts'
import { factsIn } from '../../facts/facts-in.ts'
import { findFacts } from '../../facts/find-facts.ts'
import { FactIndex } from '../../facts/support/fact-index.ts'
import type { ClaimSpec } from './schema.ts'

interface Extraction {
  /** The reply, and the words of it that the model says it read. */
  text: string
  words: string
  claim: ClaimSpec
}

/** A question may ask for days where the reply says "two weeks". */
const UNITS = ['', ' minutes', ' hours', ' days', ' weeks', ' months', ' years']

/**
 * The parts of an extracted value that the reply does not hold. Numbers, dates and texts must be in it, in any spelling.
 * A `true`, a choice and a zero ("no fee") need not be spelt out, so there the quoted words must be.
 */
export function crossCheck(value: Json, { text, words, claim }: Extraction): Json[] {
  const reply = plain(text)
  const index = new FactIndex(factsIn(text), { exact: true })
  const choices = new Set<Json>([true, 0, ...(claim.values ?? []), ...enumsIn(claim.schema)])
  const isWritten = (part: string): boolean => plain(part).trim() !== '' && reply.includes(plain(part))
  const isQuoted = words.split(/…|\.{3}/).some(isWritten)

  /** Whether a text is one fact and little else, and the reply states that fact. */
  function isStated(spelling: string): boolean {
    const [fact] = findFacts(spelling)
    return fact !== undefined && spelling.replace(fact.text, '').trim().length <= 1 && index.supports(fact)
  }

  function isHeld(leaf: Json): boolean {
    if (leaf === null || leaf === false || leaf === '' || (choices.has(leaf) && isQuoted)) return true
    if (typeof leaf === 'number') return UNITS.some((unit) => isStated(`${leaf}${unit}`))
    if (typeof leaf !== 'string') return false
    // A leap year stands in for the one that the reply does not give.
    return isWritten(leaf) || isStated(leaf.replace(/^--(?=\d\d-\d\d$)/, '2000-'))
  }

  return leavesOf(value).filter((leaf) => !isHeld(leaf))
}

/** Whole words, whatever their case and punctuation. A script without spaces is taken by its characters. */
function plain(text: string): string {
  const spaced = text.normalize('NFKC').replaceAll(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu, ' $& ')
  return ` ${spaced.toLowerCase()} `.replaceAll(/[^\p{L}\p{N}]+/gu, ' ')
}

function leavesOf(value: Json): Json[] {
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(leavesOf) : [value]
}

function enumsIn(schema: Json | undefined): Json[] {
  if (typeof schema !== 'object' || schema === null) return []
  const own = isObject(schema) ? [schema.enum ?? [], schema.const ?? []].flat() : []
  return [...own, ...Object.values(schema).flatMap(enumsIn)]
}
