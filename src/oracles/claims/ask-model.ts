import { asText, canonicalJson, type Json, jsonText } from '../../domain/json.ts'
import { ask } from '../meaning/asking/ask.ts'
import { fence } from '../meaning/asking/fence.ts'
import { finalObject } from '../meaning/asking/final-object.ts'
import { type CheckContext, CheckError } from '../oracle.ts'
import { quote } from '../quote.ts'
import { compileSchema, type Validate } from '../values/json-schema-validator.ts'
import { crossCheck } from './cross-check.ts'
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
