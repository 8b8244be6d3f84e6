import { lazy } from '../../domain/lazy.ts'
import type { Token } from './tokenize.ts'

/** In the order that breaks a tie. */
export const LANGUAGES = ['en', 'de', 'fr', 'es', 'pt'] as const
export type Language = (typeof LANGUAGES)[number]

const FUNCTION_WORDS: Record<Language, string> = {
  en: `the a an and or of to in on at for from with by is are was were be been has have had it its this that these those
    you your we our they their he she i my not no but if as so will would can may per than then when which who once more
    each after before out up about until because while`,
  de: `der die das den dem des ein eine einen einem einer und oder von zu im in am an auf fur mit bei ist sind war waren
    wird werden hat haben es sie ihr ihre wir ich nicht aber wenn als bis pro nach vor um betragt kostet gibt tage tagen`,
  fr: `le la les l un une des du de d et ou a au aux en dans sur pour par avec est sont il elle vous votre vos nous je ne
    pas mais si que qui ce cette plus sous jours ans mois coute virgule euros`,
  es: `el la los las un una de del y o a al en por para con es son esta estan su sus tu usted no pero si que se lo mas
    hasta tiene tienes hay dias anos meses cuesta coma euros dolares`,
  pt: `o os a as um uma de do da dos das e ou ao em no na nos nas por para com sao esta estao seu sua voce nao mas se que
    mais ate tem ha fica dias anos meses custa virgula euros dolares reais`,
}

const SAMPLED_TOKENS = 250

const languagesByWord = lazy(() => {
  const byWord = new Map<string, Language[]>()
  for (const language of LANGUAGES) {
    for (const word of FUNCTION_WORDS[language].split(/\s+/)) byWord.set(word, [...(byWord.get(word) ?? []), language])
  }
  return byWord
})

export function isFunctionWord(word: string): boolean {
  return languagesByWord().has(word)
}

/** The language with the most words in the text's opening. `alsoIn` names the languages of further words. */
export function languageOf(tokens: Token[], alsoIn: (word: string) => Iterable<Language> | undefined): Language {
  const votes = { en: 0, de: 0, fr: 0, es: 0, pt: 0 }
  const byWord = languagesByWord()
  for (let at = 0; at < Math.min(tokens.length, SAMPLED_TOKENS); at++) {
    const { type, word } = tokens[at]!
    // The "am" of "9 am" is not German.
    if (type !== 'word' || (word === 'am' && tokens[at - 1]?.type === 'digits')) continue
    for (const language of byWord.get(word) ?? []) votes[language] += 1
    for (const language of alsoIn(word) ?? []) votes[language] += 0.9
  }
  return LANGUAGES.reduce((best, language) => (votes[language] > votes[best] ? language : best))
}
