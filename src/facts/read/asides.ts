import { type Aside, isBare, type Quantity } from '../fact.ts'
import { phrases } from '../text/phrases.ts'
import type { Scan } from '../text/scan.ts'
import { wordList } from '../text/word-list.ts'
import { isOrdinalEnding } from './read-ordinal.ts'
import { readUnit } from './read-unit.ts'

/** A number after one of these says which, not how many. */
const isLabel = wordList(`passage passages step steps source sources document documents doc docs paragraph paragraphs
  section sections part option options item items point points question questions tip method reason example figure fig
  table note footnote reference references ref review reviewer result excerpt context chunk snippet phase stage line
  zeile ligne linea linha
  schritt schritte quelle quellen dokument abschnitt absatz punkt frage teil etape etapes paragraphe partie
  paso pasos fuente fuentes documento documentos parrafo seccion opcion punto pregunta parte passo passos etapa fonte
  fontes paragrafo secao opcao ponto pergunta`)

/** What a reply counts of itself: "here are 3 tips". */
const isOwnPart = wordList(`steps ways tips options reasons things methods examples suggestions ideas questions
  passages sources alternatives possibilities choices picks recommendations main key simple easy quick decimal decimals
  schritte schritten moglichkeiten optionen tipps grunde etapes facons conseils raisons pasos formas opciones consejos
  razones passos maneiras opcoes dicas razoes`)

const idioms = phrases(() => [
  [
    true,
    `24/7, 24x7, 24-7, 24/24, 7/7, 7j/7, 24h/24, 24 hours a day, twenty-four hours a day, 7 days a week, seven days a week,
    365 days a year, 7 tage die woche, sieben tage die woche, 7 jours sur 7, 24 heures sur 24, 24 horas al dia, 7 dias a la semana,
    7 dias de la semana, 24 horas por dia, 7 dias por semana, 100% sure, 100% certain, 100% sicher, 100% sur, 100% seguro,
    100% de certeza, a million thanks, a thousand thanks, a thousand times, a million times, a hundred times, tausend dank,
    mille mercis, mille fois, mil gracias, mil disculpas, mil perdones, mil desculpas, two cents, 50/50, fifty-fifty,
    100% agree, 100% understand, 100% right, 100% with you, 24-hour support, 24-hour service, 24h support, 24 stunden am tag,
    365 tage im jahr, 24 horas del dia, 24 horas do dia, 365 dias del ano, 365 dias al ano, 365 dias por ano, 3-d secure,
    401k, 401(k), 1:1, 1-on-1, 2-in-1, 3-in-1`,
  ],
])

/** The position after an idiom that starts here. */
export function idiomEnd(scan: Scan, at: number): number | undefined {
  const next = idioms.at(scan, at)?.next
  return next && !(scan.attached(next) && scan.is(next + 1, 'digits') && scan.attached(next + 1)) ? next : undefined
}

/** "1." or "2)" that opens an item, on a line of its own or within one. */
export function isListMarker(scan: Scan, at: number): boolean {
  if (!/^\d\d?(?:\.\d\d?){0,3}$/.test(scan.written(at))) return false
  const [before, after] = [scan.preceding(at), scan.attached(at + 1)]
  if (after === '\ufe0f' || after === '\u20e3') return true
  if (before === '#' && !scan.attached(at)) return true
  const isWhole = scan.integer(at, 2) !== undefined
  if (before === '|' && scan.startsLine(at - 1)) return isWhole && scan.word(at + 1) === '|' && followsRow(scan, at)
  const opensItem = !scan.attached(at + 2) || scan.is(at + 2, 'word') || after + scan.word(at + 2) === '.)'
  if (!opensItem || scan.word(at + 2) === '') return false
  const opensLine = before === '' || (/^[-•>+(]$/.test(before) && scan.startsLine(at - 1))
  // Alone on its line, "(57)" is a table's negative figure.
  if (before === '(' && opensLine && !scan.is(at + 2, 'word')) return false
  if (before === '(' && (scan.startsLine(at + 2) || /^[%(]$/.test(scan.word(at + 2)))) return false
  if (opensLine) return after === '.' || after === ')' || (isWhole && after === ':')
  if (!isWhole || scan.startsLine(at + 2) || Number(scan.written(at)) > 12) return false
  if (after === ')') return /^[(:;,.]$/.test(before) || /^(?:and|or|und|et|y|e)$/.test(before)
  return after === '.' && (/^[.!?;]$/.test(before) || (before === ':' && scan.written(at) === '1'))
}

const LONGEST_ROW_TOKENS = 200

/** A table's first column numbers its rows if it starts at 1 and counts on. */
function followsRow(scan: Scan, at: number): boolean {
  const number = Number(scan.written(at))
  if (number === 1) return true
  let rowAt = at - 2
  while (rowAt > 0 && at - rowAt < LONGEST_ROW_TOKENS && !scan.startsLine(rowAt)) rowAt--
  return scan.integer(rowAt + 1, 2) === number - 1
}

/** Digits that are joined to letters before them: `HAT170`, `C-1842`, `user_17`. */
export function isInIdentifier(scan: Scan, at: number): boolean {
  if (!scan.is(at, 'digits') || !scan.attached(at)) return false
  const before = scan.word(at - 1)
  if (scan.is(at - 1, 'word')) return before !== 'x' && before !== 'nº'
  const isJoined = scan.attached(at - 1) !== '' && !scan.is(at - 2, 'sign')
  if (before === '_') return isJoined
  // A time zone, or an arrival on the next day: `UTC+1`, `6:10 (+1)`.
  if (before === '+') return /^(?:utc|gmt|am|pm)$/.test(scan.word(at - 2)) ? isJoined : isNextDayMark(scan, at)
  // A subsection: `43(6)`.
  if (before === '(') return isJoined && scan.is(at - 2, 'digits') && scan.attached(at + 1) === ')'
  return (
    scan.written(at - 1) === '-' &&
    isJoined &&
    scan.is(at - 2, 'word') &&
    !/^(?:mid|to|and|or)$/.test(scan.word(at - 2)) &&
    // The hyphen is a dash in "refunds-30 days", and not in `widget-5g`.
    !(/[a-z]{4}$/.test(scan.written(at - 2)) && !/[a-z]/.test(scan.attached(at + 1)) && readUnit(scan, at + 1))
  )
}

function isNextDayMark(scan: Scan, at: number): boolean {
  const followsTime = scan.word(at - 4) === ':' || /^[ap]m$/.test(scan.word(at - 3))
  return scan.word(at) === '1' && scan.word(at - 2) === '(' && followsTime
}

/** Why the quantity between these tokens is no claim, if it is none. */
export function asideOf(scan: Scan, quantity: Quantity, at: number, next: number): Aside | undefined {
  const hasSign = /[\p{Sc}%]/u.test(quantity.text)
  if (!hasSign && runsIntoLetters(scan, next)) return 'identifier'
  if (quantity.spelt && quantity.value <= 1 && isFigureOfSpeech(scan, quantity, at)) return 'idiom'
  if (!isBare(quantity)) return undefined
  if (namesDigits(scan, at, next) || isYardstick(scan, quantity, next)) return 'idiom'
  if (quantity.spelt && scan.preceding(at) === 'thanks') return 'idiom'
  if (/^[48]K$/.test(quantity.text) && !quantity.noun?.endsWith('s')) return 'idiom'
  if (isRatingScale(scan, quantity, at)) return 'idiom'
  if (quantity.value < 0 || quantity.value > 99) return undefined
  if (isOrdinalEnding(scan.attached(next)) && isLabel(scan.following(next + 1))) return 'reference'
  if (isBracketed(scan, at, next)) return 'reference'
  if (isLabelled(scan, quantity, at)) return 'reference'
  if (!quantity.spelt && numbersHeading(scan, at)) return 'ordinal'
  return quantity.value <= 12 && isOwnPart(quantity.noun ?? '') ? 'reference' : undefined
}

const isEnd = wordList('last first final letzten ersten ultimos primeros primeiros')
const isDigits = wordList('digits characters letters ziffern stellen zeichen chiffres derniers premiers digitos cifras')

/** "The last 4 digits" says which part of a code is meant. */
function namesDigits(scan: Scan, at: number, next: number): boolean {
  return isDigits(scan.following(next)) && (isEnd(scan.preceding(at)) || isDigits(scan.following(next + 1)))
}

/** A ratio is "above 1" and a sum "less than 0" by their nature, and by no source's word. */
function isYardstick(scan: Scan, { value, hedge, noun }: Quantity, next: number): boolean {
  if ((value !== 0 && value !== 1) || (noun && !/^(?:indicates|suggests|means|generally|typically)$/.test(noun)))
    return false
  const isCompared =
    scan.following(next) === 'or' && /^(?:more|above|higher|greater|less|below|lower)$/.test(scan.word(next + 1))
  return hedge === 'over' || hedge === 'under' || isCompared
}

const EXAMPLE =
  /(?:\be\.\s?g\b|\bfor (?:example|instance)|\bexample:|\bsuch as|\bz\. ?B\b|\bzum Beispiel|\bpar exemple|\bp\. ?e[xj]\b|\bpor e[jx]emplo)/gi
const REQUEST =
  /\b(?:please|provide|tell me|let me know|give me|send me|specify|enter|I(?:'ll| will)? need|which|bitte|veuillez|merci de|por favor)\b|[?¿]/i
const LONGEST_EXAMPLE = 120
const LONGEST_REQUEST = 400

/** The stretches in which a question shows what an answer might look like: "Which size (e.g. 250 ml)?" */
export function examplesIn(text: string): [start: number, end: number][] {
  return [...text.matchAll(EXAMPLE)].flatMap(({ 0: cue, index }): [number, number][] => {
    const start = index + cue.length
    const rest = text.slice(start + 1, start + LONGEST_EXAMPLE)
    const end = start + 1 + (/[)\n?]|[.!](?: |$)/.exec(rest)?.index ?? rest.length)
    // The request may head the list that the example is in.
    const lead = text
      .slice(Math.max(0, index - LONGEST_REQUEST), index)
      .split(/(?<=\p{L})[.!](?: |\n)/u)
      .at(-1)!
    return REQUEST.test(lead.replaceAll(/(?<=\p{L},? )which/gu, '')) || /^\)?\?/.test(text.slice(end, end + 2))
      ? [[start, end]]
      : []
  })
}

function runsIntoLetters(scan: Scan, next: number): boolean {
  const rest = scan.attached(next)
  if (rest === '_') return scan.attached(next + 1) !== '' && !scan.is(next + 1, 'sign')
  if (!rest || scan.is(next, 'sign') || scan.is(next, 'link')) return false
  if (scan.is(next, 'digits')) return scan.is(next - 1, 'word')
  const endsThere = !(scan.attached(next + 1) && scan.is(next + 1, 'digits'))
  return !(rest === 'x' || (endsThere && (rest === 's' || isOrdinalEnding(rest))))
}

const leadsCount = wordList('only just exactly nur genau seulement solo apenas')
const leadsPeriod =
  wordList(`within lasts last takes take have has for after than of is in get gets offer offers enjoy : about around innerhalb binnen dauert gilt haben nach
  sous dure pendant avez de dura durante tiene tienes tem`)

/** "One" and "a" are mostly pronouns and articles: "one of them", "one day", "$5 a month", "give me a second". */
function isFigureOfSpeech(scan: Scan, quantity: Quantity, at: number): boolean {
  const isArticle = /^an?$/.test(scan.word(at)) && quantity.value === 1
  const before = scan.preceding(at)
  if (isBare(quantity)) return quantity.value > 0 && (isArticle || !leadsCount(before) || !quantity.noun)
  if (quantity.value < 1) return false
  if (quantity.kind !== 'duration') return isArticle
  const isLoose = /^(?:second|minute|day|night)$/.test(quantity.unit ?? '')
  const isLed = leadsPeriod(before) || (before === 'to' && scan.word(at - 2) === 'up')
  if (isArticle) return isLoose || !isLed
  // "One-day delivery".
  return isLoose && !isLed && scan.attached(at + 1) !== '-'
}

const isScaleWord = wordList('scale skala echelle escala')

/** The 5 of "4.5 out of 5" and "4.5/5", and both ends of "a scale of 1 to 10". */
function isRatingScale(scan: Scan, { value }: Quantity, at: number): boolean {
  if (isScaleWord(scan.word(at - (value <= 1 ? 2 : 4))) && scan.is(value <= 1 ? at + 2 : at - 2, 'digits')) return true
  if (value !== 5 && value !== 10 && value !== 100) return false
  const before = scan.preceding(at)
  if (before === 'of') return scan.word(at - 2) === 'out'
  return /^(?:\/|von|sur|sobre)$/.test(before) && scan.is(at - 2, 'digits')
}

/** `[1]`, `[^2]`, `[1, 2]` and `【3】`. */
function isBracketed(scan: Scan, at: number, next: number): boolean {
  return /^[[^【]$/.test(scan.preceding(at)) && /^[\]】,;†:-]$/.test(scan.following(next))
}

const isEnumerated = wordList(`day days tag jour dia week flight flug vol vuelo voo leg segment passenger traveler plan
  offer variante angebot offre oferta`)

/** "1 - Open", "1º Abra", "Day 2: Lisbon" and "Flight 1:", at the start of a line. */
function numbersHeading(scan: Scan, at: number): boolean {
  const opensLine = (first: number): boolean => /^[-•#]?$/.test(scan.preceding(first))
  const number = scan.integer(at, 2)
  if (number === undefined || number > 14) return false
  if (isEnumerated(scan.preceding(at))) {
    const isSetOff = /^[:(-]?$/.test(scan.following(at + 1)) || scan.isCapitalised(at + 1)
    return isSetOff && opensLine(at - 1)
  }
  const isMark = /^[/º]$/.test(scan.attached(at + 1)) || (scan.following(at + 1) === '-' && !scan.attached(at + 1))
  return (
    isMark && opensLine(at) && scan.following(at + 2) !== '' && !scan.attached(at + 2) && scan.isCapitalised(at + 2)
  )
}

function isLabelled(scan: Scan, quantity: Quantity, at: number): boolean {
  const before = scan.preceding(at)
  // "Step 1 of 3".
  if (/^(?:of|von|sur|de)$/.test(before) && scan.is(at - 2, 'digits'))
    return /^(?:step|schritt|etape|pass?o)$/.test(scan.word(at - 3))
  if (before === '#') return quantity.value <= 10 || isLabel(scan.word(at - 2))
  // An address has a few lines, and a form's are facts.
  const most = /^(?:line|zeile|ligne|linea|linha)$/.test(before) ? 4 : 30
  return isLabel(before) && quantity.value <= most && !quantity.noun?.match(/^(?:stars?|points?|times)$/)
}
