import { type Aside, type Fact, isBare, plainNumber, type Quantity } from './fact.ts'
import { asideOf, examplesIn, idiomEnd, isInIdentifier, isListMarker } from './read/asides.ts'
import { readCode } from './read/read-code.ts'
import { readDate, readMonthAlone } from './read/read-date.ts'
import { mayStartDurationWord, readDurationWord } from './read/read-duration-word.ts'
import { impliedValues, readImplied } from './read/read-implied.ts'
import { readNumericDate, slashedDate } from './read/read-numeric-date.ts'
import { isOrdinalEnding, readSpeltOrdinal } from './read/read-ordinal.ts'
import { readQuantity } from './read/read-quantity.ts'
import { namedTimes, readTime } from './read/read-time.ts'
import { readUnit } from './read/read-unit.ts'
import { weekdayOf } from './read/read-weekday.ts'
import { asTime, shareUnits } from './read/share-units.ts'
import { type Language, languageOf } from './text/language.ts'
import { type Read, Scan } from './text/scan.ts'
import { type Token, tokenize, withPlainDigits } from './text/tokenize.ts'
import { wordList } from './text/word-list.ts'
import { isCalendarWord } from './words/calendar-words.ts'
import { currencySigns } from './words/currencies.ts'
import { languagesOfNumber, numberWord } from './words/number-words.ts'
import { denominatorWord, ordinalWord } from './words/ordinal-words.ts'

export function scanOf(text: string, language?: Language): Scan {
  const tokens = tokenize(withPlainDigits(text))
  return new Scan(text, tokens, language ?? languageOf(tokens, languagesOfNumber))
}

/** Every value in a text, in order, with those that are no claims marked `aside`. The language is guessed if not given. */
export function scanFacts(text: string, language?: Language): Fact[] {
  const scan = scanOf(text, language)
  const facts: Fact[] = []
  let idiomUntil = 0
  for (let at = 0; at < scan.tokens.length;) {
    const read = readFact(scan, at, facts.at(-1))
    if (!read) {
      at++
      continue
    }
    idiomUntil = idiomEnd(scan, at) ?? idiomUntil
    if (at < idiomUntil) read.value.aside = 'idiom'
    // An English "a" is worth keeping only with a unit.
    if (!isBare(read.value) || !/^an?$/i.test(read.value.text)) facts.push(read.value)
    at = read.next
  }
  return onOneClock(withoutExamples(shareUnits(facts, text), text))
}

function withoutExamples(facts: Fact[], text: string): Fact[] {
  const examples = facts.length > 0 ? examplesIn(text) : []
  let at = 0
  for (const fact of facts) {
    while ((examples[at]?.[1] ?? Infinity) <= fact.start) at++
    if (fact.start >= (examples[at]?.[0] ?? Infinity)) fact.aside ??= 'example'
  }
  return facts
}

function readFact(scan: Scan, at: number, previous: Fact | undefined): Read<Fact> | undefined {
  const token = scan.tokens[at]
  if (!token || !mayStartFact(token)) return undefined
  const date = readNumericDate(scan, at) ?? readDate(scan, at)
  if (date) {
    date.value.weekday = weekdayOf(scan, at, date.next)
    return date
  }
  if (isPartOfIdentifier(scan, at, previous)) return setAside(scan, at, 'identifier')
  if (scan.is(at, 'digits') && isListMarker(scan, at)) return setAside(scan, at, 'reference')
  const found = readTime(scan, at) ?? readCode(scan, at) ?? readRank(scan, at) ?? readClaim(scan, at)
  if (found) return found
  if (scan.is(at, 'digits')) return setAside(scan, at, 'identifier')
  return readMonthAlone(scan, at) ?? readDurationWord(scan, at) ?? readImplied(scan, at)
}

function isPartOfIdentifier(scan: Scan, at: number, previous: Fact | undefined): boolean {
  if (!scan.is(at, 'digits') || !scan.attached(at)) return false
  // One token from the last fact: the hyphen of "9am-5pm", the `T` of a timestamp, or the next group of a code.
  if (previous && previous.end === scan.tokens[at - 1]?.start) {
    if (previous.aside === 'identifier') return /^[-_/a-z]/.test(scan.word(at - 1))
    if (scan.word(at - 1) === '-' || scan.word(at - 1) === 't') return false
  }
  return isInIdentifier(scan, at) || (previous?.aside === 'identifier' && scan.word(at - 1) === ':')
}

function setAside(scan: Scan, at: number, aside: Aside): Read<Fact> {
  const digits = scan.written(at)
  const number = plainNumber(Number.parseFloat(digits.slice(0, 40)), scan.span(at, at + 1))
  return { value: { ...number, aside }, next: at + 1 }
}

function readRank(scan: Scan, at: number): Read<Quantity> | undefined {
  const rank = scan.is(at, 'word') ? readSpeltOrdinal(scan, at) : undefined
  if (!rank) return undefined
  return { value: { ...plainNumber(rank.value, scan.span(at, rank.next)), aside: 'ordinal' }, next: rank.next }
}

const leadsHour = wordList('at until till by around um gegen vers las')

function readClaim(scan: Scan, at: number): Read<Quantity> | undefined {
  const read = readQuantity(scan, at)
  if (!read || isPronoun(scan, at, read.next)) return undefined
  const quantity = read.value
  const aside = asideOf(scan, quantity, at, read.next)
  if (aside) quantity.aside = aside
  else if (isBare(quantity)) readBareNumber(scan, quantity, at)
  else if (mayBeHourOfDay(scan, quantity, at)) quantity.alternatives = [asTime(quantity) ?? []].flat()
  return read
}

const leadsTimeOrPeriod = wordList('avant apres entre et ate')

/** "Avant 11 heures" and "até 12h" are a time of day as often as a period. "Em até 12h" is not. */
function mayBeHourOfDay(scan: Scan, { unit }: Quantity, at: number): boolean {
  return (
    unit === 'hour' && scan.language !== 'en' && leadsTimeOrPeriod(scan.preceding(at)) && scan.word(at - 2) !== 'em'
  )
}

/** "The one you mentioned", "which one". */
function isPronoun(scan: Scan, at: number, next: number): boolean {
  return scan.word(at) === 'one' && next === at + 1 && /^(?:the|this|that|which|no|any|each)$/.test(scan.preceding(at))
}

const leadsLabel =
  wordList(`# order room page ticket invoice flight seat gate id version bestellung zimmer seite rechnung nr
  commande chambre facture pedido habitacion pagina factura`)

const isStreet = wordList('street st road rd avenue ave boulevard blvd lane drive')

/** "Order 45", "no. 45", "45 Main Street", "Hauptstraße 45" and "on the 15th" measure nothing. */
function isName(scan: Scan, at: number): boolean {
  const before = scan.preceding(at)
  if (leadsLabel(before) || /(?:strasse|gasse|allee)$/.test(before)) return true
  if (before === '.') return /^(?:no|nr)$/.test(scan.word(at - 2))
  if (isOrdinalEnding(scan.attached(at + 1))) return !readUnit(scan, at + 2)
  return isStreet(scan.following(at + 2)) && scan.isCapitalised(at + 1) && scan.isCapitalised(at + 2)
}

/** What else a number without a unit may be. */
function readBareNumber(scan: Scan, number: Quantity, at: number): void {
  const hour = leadsHour(scan.preceding(at)) && !number.noun?.endsWith('s') ? asTime(number) : undefined
  if (hour) number.alternatives = [hour]
  const date = slashedDate(scan, at) ?? slashedDate(scan, at - 2)
  if (date) number.alternatives = [date]
  if (/^\d+$/.test(number.text) && isName(scan, at)) number.role = 'label'
  // "The 1990s".
  if (scan.attached(at + 1) === 's' && number.value % 10 === 0)
    Object.assign(number, { hedge: 'over', noun: undefined })
  // Cells of a CSV row: `Basic,49,30`.
  if (/^\d+,\d+$/.test(number.text) && scan.attached(at) && scan.word(at - 1) === ',') {
    number.parts = number.text.split(',').map((cell) => plainNumber(Number(cell), number))
  }
}

/** In a text that writes 17:00, 9:00 is in the morning. */
function onOneClock(facts: Fact[]): Fact[] {
  const isUnmarked = (fact: Fact): boolean => fact.kind === 'time' && /^\d\d?:\d\d?$/.test(fact.text)
  if (!facts.some((fact) => isUnmarked(fact) && String(fact.value) >= '13')) return facts
  return facts.map((fact) => (fact.kind === 'time' && isUnmarked(fact) ? { ...fact, readings: [fact.value] } : fact))
}

const OTHER_STARTS = /^(?:[-+.(¼-¾⅐-⅞]|an?|minus|negative)$/
const MOST_REMEMBERED = 50_000

const answers = new Map<string, boolean>()

/** Nine words in ten start no fact, and one look-up spares them all the readers. */
function mayStartFact({ type, word }: Token): boolean {
  if (type === 'digits' || type === 'link') return type === 'digits'
  let answer = answers.get(word)
  if (answer === undefined) {
    answer =
      OTHER_STARTS.test(word) ||
      isCalendarWord(word) ||
      [languagesOfNumber(word), numberWord(word, 'de'), ordinalWord(word), denominatorWord(word)].some(Boolean) ||
      currencySigns.mayStartWith(word) ||
      namedTimes.mayStartWith(word) ||
      mayStartDurationWord(word) ||
      impliedValues.mayStartWith(word)
    if (answers.size >= MOST_REMEMBERED) answers.clear()
    answers.set(word, answer)
  }
  return answer
}
