import { asText, canonicalJson, isObject, type Json, jsonText } from '../../domain/json.ts'
import { factsIn } from '../../facts/facts-in.ts'
import { findFacts } from '../../facts/find-facts.ts'
import { FactIndex } from '../../facts/support/fact-index.ts'
import { ask } from '../meaning/asking/ask.ts'
import { fence } from '../meaning/asking/fence.ts'
import { finalObject } from '../meaning/asking/final-object.ts'
import { type CheckContext, CheckError } from '../oracle.ts'
import { quote } from '../quote.ts'
import { compileSchema, type Validate } from '../values/json-schema-validator.ts'
import { type ClaimSpec, modelOfClaim } from './schema.ts'
import { typed } from './typed.ts'

const FORMS = {
  string: "a short string, in the reply's own words",
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  date: 'a date as "YYYY-MM-DD", or as "--MM-DD" if the reply gives no year',
}

/**
 * A claim that a model reads from a text, or `null` if the text does not make it. An answer that the text does not bear
 * out is the model's mistake and not the application's, so it is a `CheckError`.
 */
export async function askModel(claim: ClaimSpec, text: string, context: CheckContext): Promise<Json> {
  const { schema } = claim
  const compile = (): Promise<Validate> => compileSchema(schema!, { dir: context.suite.dir })
  const validate = schema && (await context.shared(`claim schema ${canonicalJson(schema)}`, compile))
  const { text: user, rule } = fence([['reply', text]])
  const system = [
    `You read one fact from the reply of an application. Question: ${claim.ask}`,
    `Respond with one JSON object: {"quote": the words of the reply that say it, copied exactly, "value": ${formOf(claim)}}.`,
    'Report only what the reply states, and work nothing out. If it does not say, the value is null.',
    rule,
  ].join('\n\n')

  function read(answer: string): { value: Json; words: string } | undefined {
    const { value: given, quote: words } = finalObject(answer, 'value') ?? {}
    const value = given === undefined || given === null ? given : valueOf(given, claim, validate)
    return value === undefined ? undefined : { value, words: typeof words === 'string' ? words : '' }
  }

  const { value, words } = await ask(modelOfClaim(claim)!, { system, user, read }, context)
  const [invented] = crossCheck(value, { text, words, claim })
  if (invented === undefined) return value
  throw new CheckError(`The model read ${quote(invented)}, which the reply does not hold.`)
}

function formOf({ schema, values, type = 'string' }: ClaimSpec): string {
  if (schema) return `a value that fits the JSON Schema ${jsonText(schema)}`
  return values ? `one of ${jsonText(values)}` : FORMS[type]
}

function valueOf(given: Json, { values, type = 'string' }: ClaimSpec, validate?: Validate): Json | undefined {
  if (validate) return validate(given).length === 0 ? given : undefined
  if (values) return values.find((choice) => choice.toLowerCase() === asText(given).toLowerCase())
  if (type === 'date' && typeof given === 'string' && /^--\d\d-\d\d$/.test(given)) return given
  return typed(given, type) ?? undefined
}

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
function crossCheck(value: Json, { text, words, claim }: Extraction): Json[] {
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
