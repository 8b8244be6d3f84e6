import { factKey } from './same-facts.ts'
import { findFacts } from './find-facts.ts'
import { scanOf } from './scan-facts.ts'
import { isFunctionWord, type Language } from './text/language.ts'
import { tokenize } from './text/tokenize.ts'
import { wordList } from './text/word-list.ts'

const ANSWER = /^[\s*_#>¡]{0,8}(?:(yes|ja|oui|sí|sim)|no|nein|non|não)[*_]{0,2}(?:\s?[,.!:;–—]|\s-\s|\s*$)/i

const NUMBER_SIGN = /\bno\. ?(?=\d)|(?<=(?:order|invoice|ticket|flight|booking) )no (?=\d)/gi

const COURTESY = /\b(?:no (?:problem|worries|more\b(?! than))|(?:do not|don['’]t) (?:hesitate|worry)|kein problem)/gi

const isNegation = wordList(
  'not no never cannot non nicht kein keine keinen keinem keiner nie pas jamais aucun aucune nunca nao',
)
/** Words of a decision. Those that say no count as a negation, and neither kind is part of the subject. */
const saysNo =
  wordList(`declined decline denied deny rejected reject refused refuse ineligible unavailable disallowed prohibited forbidden
  invalid impossible unable failed unsuccessful abgelehnt verweigert refusee rejete rejetee rechazado rechazada denegado denegada
  recusado recusada negado negada`)
const saysYes =
  wordList(`granted grant approved approve accepted accept eligible available allowed permitted valid possible able
  succeeded successful genehmigt bewilligt gewahrt accorde accordee accepte acceptee approuve approuvee aprobado aprobada
  aceptado aceptada concedido concedida aprovado aprovada`)
/** These come and go with a negation: "does not", "ne … pas". */
const isAuxiliary = wordList('do does did ne n any')
/** Function words that turn a sentence round as a negation does: "not after 30 days" is "within 30 days". */
const isDirection = wordList('after before until from more if without nach vor bis wenn si plus hasta mas ate mais')

/** The yes or no that a reply opens with. */
export function openingAnswer(text: string): 'yes' | 'no' | undefined {
  const match = ANSWER.exec(text)
  return match ? (match[1] ? 'yes' : 'no') : undefined
}

export interface Stance {
  /** What the sentence is about: its facts and its other words, in any order and without the negations. */
  subject: string
  isDenied: boolean
}

/** Whether each sentence affirms or denies, as far as its words show. Two negations cancel out. */
export function stancesOf(sentences: string[]): Stance[] {
  const { language } = scanOf(sentences.join('\n'))
  return sentences.map((sentence) => stanceOf(sentence, language))
}

function stanceOf(sentence: string, language: Language): Stance {
  const text = sentence
    .replace(ANSWER, '')
    .replaceAll(NUMBER_SIGN, '#')
    .replaceAll(COURTESY, '')
    .replaceAll(/\p{L}{1,8}n['’]t\b/giu, 'not')
  const facts = findFacts(text)
  const between = [{ end: 0 }, ...facts].map(({ end }, at) => text.slice(end, facts[at]?.start))
  const words = tokenize(between.join(' ')).flatMap(({ type, word }) => (type === 'word' ? word : []))
  // Portuguese "no" is "in the".
  const denies = (word: string): boolean => saysNo(word) || (isNegation(word) && (word !== 'no' || language !== 'pt'))
  const content = words.filter(
    (word) =>
      isDirection(word) ||
      !(isNegation(word) || saysNo(word) || saysYes(word) || isAuxiliary(word) || isFunctionWord(word)),
  )
  return {
    subject: [...new Set([...content, ...facts.map(factKey)])].toSorted().join(' '),
    isDenied: words.filter(denies).length % 2 === 1,
  }
}
