import type { Span } from './fact.ts'
import { scanFacts, scanOf } from './scan-facts.ts'
import { isFunctionWord } from './text/language.ts'
import type { Scan } from './text/scan.ts'
import { fold } from './text/tokenize.ts'
import { wordList } from './text/word-list.ts'
import { isCalendarWord } from './words/calendar-words.ts'
import { isCurrencyCode } from './words/currencies.ts'

const isTitle = wordList('mr mrs ms miss dr prof herr herrn frau m mme mlle sr sra srta dona')
const isCommon = wordList('i ok okay am pm id faq passage step note ihnen ihren ihrem ihrer')

/** Words that are capitalised although no sentence starts there: people, places, products. */
export function findNames(text: string): Span[] {
  const scan = scanOf(text)
  const names: Span[] = []
  for (let at = 0; at < scan.tokens.length; at++) {
    if (!isNameWord(scan, at)) continue
    let next = at + 1
    while (!scan.startsLine(next) && isNameWord(scan, next)) next++
    const from = opensSentence(scan, at) ? at + 1 : at
    // German capitalises every noun, so there it takes two words or a title.
    const isSure = scan.language !== 'de' || next - from > 1 || followsTitle(scan, at)
    if (from < next && isSure && !isHeading(scan, at, next)) names.push(scan.span(from, next))
    at = next - 1
  }
  return names
}

function isNameWord(scan: Scan, at: number): boolean {
  if (!scan.is(at, 'word') || !scan.isCapitalised(at) || scan.written(at).length < 2) return false
  if (scan.attached(at + 1) && scan.is(at + 1, 'digits')) return false
  const word = scan.word(at)
  return !(
    isFunctionWord(word) ||
    isTitle(word) ||
    isCommon(word) ||
    isCalendarWord(word) ||
    isCurrencyCode(scan.written(at))
  )
}

function followsTitle(scan: Scan, at: number): boolean {
  return isTitle(scan.word(scan.preceding(at) === '.' ? at - 2 : at - 1))
}

function opensSentence(scan: Scan, at: number): boolean {
  const before = scan.preceding(at)
  return !followsTitle(scan, at) && before !== ',' && (before === '' || scan.is(at - 1, 'sign'))
}

/** "## Next Steps" and "Total Price:" are capitalised for their looks. */
function isHeading(scan: Scan, at: number, next: number): boolean {
  let first = at
  while (first > 0 && at - first < 12 && !scan.startsLine(first)) first--
  return scan.word(first) === '#' || (opensSentence(scan, at) && /^[:|]?$/.test(scan.following(next)))
}

const CANDIDATE =
  /https?:\/\/[^\s<>"')\]]{1,2000}|(?:[a-z\d-]{1,63}\.){1,4}[a-z]{2,6}\/[^\s<>"')\]]{1,2000}|[\p{L}\d][\p{L}\d_@.+-]{0,200}/gu

/** Codes of letters and digits, versions, e-mail addresses and links. */
export function findIdentifiers(text: string): Span[] {
  const isPlainValue = new Uint8Array(text.length)
  for (const { aside, start, end } of scanFacts(text)) if (aside !== 'identifier') isPlainValue.fill(1, start, end)
  return [...text.matchAll(CANDIDATE)].flatMap(({ 0: written, index: start }) => {
    let end = start + written.length
    while (/[-.,;:!?*_+]/.test(text.charAt(end - 1))) end--
    const identifier = text.slice(start, end)
    const isAddress = /^https?:|^www\.|@.*\.|\.(?:com|org|net|io|de|fr|es|pt|br|uk)\//.test(identifier)
    const hasOwnDigits = [...identifier.matchAll(/\d/g)].some(({ index }) => !isPlainValue[start + index])
    return isAddress || (hasOwnDigits && identifier.length > 2) ? { start, end, text: identifier } : []
  })
}

/** `C-1842`, `c1842` and `C_1842` are one identifier. */
export function identifierKey(identifier: string): string {
  const key = fold(identifier).replace(/^https?:\/\/(?:www\.)?|^www\.|^v(?=\d)/, '')
  return /[@/]/.test(key) ? key.replace(/\/$/, '') : key.replaceAll(/[-_]/g, '')
}
