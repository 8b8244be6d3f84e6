import { isFunctionWord, type Language, languageOf } from '../facts/text/language.ts'
import { tokenize } from '../facts/text/tokenize.ts'

const LANGUAGE_NAMES: Record<Language, string> = {
  en: 'English',
  de: 'German',
  fr: 'French',
  es: 'Spanish',
  pt: 'Portuguese',
}
const SCRIPTS = ['Hiragana', 'Hangul', 'Han', 'Cyrillic', 'Arabic', 'Hebrew', 'Greek', 'Devanagari', 'Thai']

/** A text's language, or its script. It is unknown for a text with too few telling words. */
export function languageName(text: string): string | undefined {
  const opening = text.slice(0, 2000)
  const script = SCRIPTS.find((name) => new RegExp(`\\p{Script=${name}}{2}`, 'u').test(opening))
  if (script) return `${script} script`
  const tokens = tokenize(opening)
  if (tokens.filter(({ type, word }) => type === 'word' && isFunctionWord(word)).length < 2) return undefined
  return LANGUAGE_NAMES[languageOf(tokens, () => undefined)]
}
