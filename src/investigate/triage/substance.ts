import { asText, canonicalJson, type Json, jsonText } from '../../domain/json.ts'
import type { Property } from '../../domain/property.ts'
import type { Run } from '../../domain/run.ts'
import { structureIn } from '../../facts/facts-in.ts'
import { factKeys } from '../../facts/same-facts.ts'
import { isFunctionWord } from '../../facts/text/language.ts'
import { fold } from '../../facts/text/tokenize.ts'
import { languageName } from '../language-name.ts'
import { nodesIn, textsIn } from '../texts.ts'

/** What a reply says and does, without its wording. */
export interface Substance {
  facts: string[]
  /** For a reply that states no fact: its telling words, which are then all there is to go by. */
  words: string[]
  tools: string[]
  state?: string
  negated: boolean
  language?: string
}

const NEGATION =
  /\b(?:not?|never|cannot|unable|nicht|kein\w*|pas|jamais|não|nunca|denied|declined|rejected|refused|failed|ineligible|unavailable|impossible)\b|n['’]t\b/i
/** These have a negation's form, and deny nothing. */
const IDIOMS =
  /\b(?:do not|don['’]t) (?:hesitate|worry|forget)|\bno (?:problem|worries|questions asked)|\bnot? (?:later|longer|more|less) than/gi
/** The text of a field is a label, and not prose, up to this many words. */
const LABEL_WORDS = 3

/** If the property looks for a fact, only a negation beside a fact counts: the rest of the reply is not its concern. */
export function substanceOf(run: Run, property: Property | undefined, seeksFact: boolean): Substance {
  const outputs = (run.turns?.length ? run.turns : [run]).flatMap(({ output }) => output ?? [])
  const structured = outputs.map((output) => (typeof output === 'string' ? (structureIn(output) ?? output) : output))
  const texts = structured.filter((output) => typeof output === 'string')
  const structures = structured.filter((output) => typeof output !== 'string')
  const facts = [...factKeys(texts.join('\n')), ...structures.flatMap(fieldsOf)]
  const fieldTexts = textsIn(structures).map(({ text }) => text)
  const prose = [...texts, ...fieldTexts.filter((text) => !isLabel(text))].join('\n')
  const withArguments = !property || readsMoreThanOutput(property)
  const calls = (run.tool_calls ?? []).map(({ name, arguments: args }) =>
    withArguments ? `${name}(${fieldsOf(args).join(', ')})` : name,
  )
  return {
    facts,
    words: facts.length > 0 ? [] : tellingWords(prose),
    tools: withArguments ? calls : [...new Set(calls)].toSorted(),
    state: run.state === undefined ? undefined : canonicalJson(run.state),
    negated: isNegated(prose, seeksFact),
    language: languageName(prose),
  }
}

export function outputText(run: Run): string {
  return (run.turns?.length ? run.turns : [run]).map(({ output }) => asText(output)).join(' ⏎ ')
}

function isNegated(prose: string, onlyBesideFact: boolean): boolean {
  const sentences = prose.replaceAll(IDIOMS, '').split(/[.!?]\s|\n/)
  return sentences.some((sentence) => NEGATION.test(sentence) && (!onlyBesideFact || factKeys(sentence).length > 0))
}

function isLabel(text: string): boolean {
  return text.trim().split(/\s+/).length <= LABEL_WORDS
}

function readsMoreThanOutput({ oracle, options }: Property): boolean {
  return /tool|custom|golden/.test(oracle) || /tool_calls|messages/.test(jsonText(options))
}

function fieldsOf(structure: Json): string[] {
  const fields = [...nodesIn(structure)].flatMap(({ path, value }) => {
    if (typeof value === 'object' && value !== null) return []
    const text = asText(value).trim()
    const facts = typeof value === 'string' ? factKeys(text) : []
    const stated = facts.length === 0 && isLabel(text) ? [text.toLowerCase()] : facts
    const name = path.filter((key) => typeof key === 'string').join('.')
    return stated.map((fact) => (name ? `${name}: ${fact}` : fact))
  })
  return fields.toSorted()
}

export function tellingWords(text: string): string[] {
  const words = (fold(text).match(/[\p{L}\p{N}\p{So}]+/gu) ?? []).filter(
    (word) => word.length === 1 || !isFunctionWord(word),
  )
  return [...new Set(words)].toSorted()
}
