import { asText, canonicalJson, type Json } from '../../domain/json.ts'
import type { Property } from '../../domain/property.ts'
import type { Run } from '../../domain/run.ts'
import { structureIn } from '../../facts/facts-in.ts'
import { factKeys } from '../../facts/same-facts.ts'
import { isFunctionWord } from '../../facts/text/language.ts'
import { fold } from '../../facts/text/tokenize.ts'
import { languageName, nodesIn } from '../texts.ts'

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
  /\b(?:not|never|cannot|unable|no(?! (?:problem|worries|later|more))|nicht|kein\w*|pas|jamais|não|nunca)\b|n['’]t\b/i
const COURTESIES = /\b(?:do not|don['’]t) (?:hesitate|worry)/gi
/** The text of a field is a label, and not prose, up to this many words. */
const LABEL_WORDS = 3

export function substanceOf(run: Run, property: Property | undefined): Substance {
  const outputs = (run.turns?.length ? run.turns : [run]).flatMap(({ output }) => output ?? [])
  const structured = outputs.map((output) => (typeof output === 'string' ? (structureIn(output) ?? output) : output))
  const prose = structured.filter((output) => typeof output === 'string').join('\n')
  const facts = [
    ...factKeys(prose),
    ...structured.flatMap((output) => (typeof output === 'string' ? [] : fieldsOf(output))),
  ]
  const withArguments = !property || readsMoreThanOutput(property)
  const calls = (run.tool_calls ?? []).map(({ name, arguments: args }) =>
    withArguments ? `${name}(${fieldsOf(args).join(', ')})` : name,
  )
  return {
    facts,
    words: facts.length > 0 ? [] : tellingWords(prose),
    tools: withArguments ? calls : [...new Set(calls)].toSorted(),
    state: run.state === undefined ? undefined : canonicalJson(run.state),
    negated: NEGATION.test(prose.replaceAll(COURTESIES, '')),
    language: languageName(prose),
  }
}

export function outputText(run: Run): string {
  return (run.turns?.length ? run.turns : [run]).map(({ output }) => asText(output)).join(' ⏎ ')
}

function readsMoreThanOutput({ oracle, options }: Property): boolean {
  return /tool|custom|golden/.test(oracle) || /tool_calls|messages/.test(JSON.stringify(options))
}

function fieldsOf(structure: Json): string[] {
  const fields = [...nodesIn(structure)].flatMap(({ path, value }) => {
    if (typeof value === 'object' && value !== null) return []
    const text = asText(value).trim()
    const facts = typeof value === 'string' ? factKeys(text) : []
    const isLabel = facts.length === 0 && text.split(/\s+/).length <= LABEL_WORDS
    const name = path.filter((key) => typeof key === 'string').join('.')
    return (isLabel ? [text.toLowerCase()] : facts).map((stated) => (name ? `${name}: ${stated}` : stated))
  })
  return fields.toSorted()
}

function tellingWords(text: string): string[] {
  const words = (fold(text).match(/[\p{L}\p{N}\p{So}]+/gu) ?? []).filter(
    (word) => word.length === 1 || !isFunctionWord(word),
  )
  return [...new Set(words)].toSorted()
}
