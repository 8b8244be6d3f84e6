import { isObject, type Json } from '../domain/json.ts'
import { isFunctionWord, type Language, languageOf } from '../facts/text/language.ts'
import { tokenize } from '../facts/text/tokenize.ts'

export type KeyPath = (string | number)[]

const LANGUAGE_NAMES: Record<Language, string> = {
  en: 'English',
  de: 'German',
  fr: 'French',
  es: 'Spanish',
  pt: 'Portuguese',
}
const SCRIPTS = ['Hiragana', 'Hangul', 'Han', 'Cyrillic', 'Arabic', 'Hebrew', 'Greek', 'Devanagari', 'Thai']

/** Every value inside a value, itself first, with its path. */
export function* nodesIn(value: Json | undefined, path: KeyPath = []): Iterable<{ path: KeyPath; value: Json }> {
  if (value === undefined) return
  yield { path, value }
  if (Array.isArray(value)) for (const [index, item] of value.entries()) yield* nodesIn(item, [...path, index])
  else if (isObject(value)) for (const [key, item] of Object.entries(value)) yield* nodesIn(item, [...path, key])
}

export function textsIn(root: Json | undefined, from: KeyPath = []): { path: KeyPath; text: string }[] {
  return [...nodesIn(root, from)].flatMap(({ path, value }) => (typeof value === 'string' ? { path, text: value } : []))
}

/** A copy with another value at `path`. */
export function withValueAt<Root extends Json>(root: Root, [key, ...rest]: KeyPath, value: Json): Root {
  if (key === undefined) return value as Root
  if (Array.isArray(root)) return root.with(Number(key), withValueAt(root[Number(key)] ?? null, rest, value)) as Root
  const object = isObject(root) ? root : {}
  const inner = Object.entries<Json>(object).find(([name]) => name === key)?.[1]
  return { ...object, [key]: withValueAt(inner ?? null, rest, value) } as Root
}

/** A text's language, or its script. It is unknown for a text with too few telling words. */
export function languageName(text: string): string | undefined {
  const opening = text.slice(0, 2000)
  const script = SCRIPTS.find((name) => new RegExp(`\\p{Script=${name}}{2}`, 'u').test(opening))
  if (script) return `${script} script`
  const tokens = tokenize(opening)
  if (tokens.filter(({ type, word }) => type === 'word' && isFunctionWord(word)).length < 2) return undefined
  return LANGUAGE_NAMES[languageOf(tokens, () => undefined)]
}
