export interface Token {
  type: 'word' | 'digits' | 'link' | 'sign'
  text: string
  /** In lower case and without accents, with one form for all dashes and one for apostrophes. */
  word: string
  start: number
  end: number
  /** What stands before it. Markdown's emphasis and HTML's tags are not there: `**30** days` reads as "30 days". */
  gap: 'none' | 'space' | 'line'
}

const SPACE = 32

const INLINE_TAGS = 'a|b|i|u|em|strong|span|mark|small|code'
const BLOCK_TAGS = 'p|br|div|li|ul|ol|h[1-6]|table|tr|td|th|img'
const tag = (names: string): string => String.raw`<\/?(?:${names})(?: [\w-]{1,40}=[^<>]{0,500})? ?\/?>`
const INLINE_TAG = new RegExp(tag(INLINE_TAGS), 'g')

const ENTITIES = new Map(Object.entries({ '&euro;': '€', '&pound;': '£', '&yen;': '¥', '&deg;': '°', '&ndash;': '-' }))

const TOKEN = new RegExp(
  [
    String.raw`(\\(?:text|textbf|mathrm|mathbf|left|right)(?![a-z])|\\(?!times|neq)[nrt]|&nbsp;|&#\d{1,6};|${tag(`${INLINE_TAGS}|${BLOCK_TAGS}`)})`,
    String.raw`((?:https?:\/\/|www\.|(?<=\]\()[/#])[^\s<>"')\]]{1,2000})`,
    String.raw`([\p{sc=Latin}µ][\p{sc=Latin}\u0300-\u036f]{0,99})`,
    String.raw`(\d{1,400}(?:(?:[.,'’]|\{[.,]\}|,\\!|\\,(?=\d{3}))\d{1,400}){0,40})`,
    ...ENTITIES.keys(),
    '[^\\s*`\\\\]',
  ].join('|'),
  'gu',
)

/** Digits with commas that make one number: `1,249.50`, `12,34,567`, `1.249,50` or `2,5`. */
const ONE_NUMBER = /^(?:\d{1,3}(?:,\d\d)*(?:,\d{3})+(?:\.\d+)?|\d{1,3}(?:[.'’]\d{3})+,\d+|\d+,\d+)$/

/** In lower case and without accents. Small ASCII letters, digits and currency signs are so already. */
export function fold(text: string): string {
  if (!/[A-Z\u0080-\u209f\u20c1-\uffff]/.test(text)) return text
  const lower = text.toLowerCase()
  if (!/[\u0080-\uffff]/.test(lower)) return lower
  return lower
    .normalize('NFD')
    .replaceAll(/[\u0300-\u036f]/g, '')
    .replaceAll('ß', 'ss')
    .replaceAll(/[\u2010-\u2015\u2212]/g, '-')
    .replaceAll('’', "'")
}

/** Arabic, Persian, Devanagari and full-width digits as ours. Every character keeps its place. */
export function withPlainDigits(text: string): string {
  return text.replaceAll(/[\u0660-\u0669\u06f0-\u06f9\u0966-\u096f\uff10-\uff19]/g, (digit) => {
    const point = digit.charCodeAt(0)
    return String(point >= 0x966 && point <= 0x96f ? point - 0x966 : point % 16)
  })
}

/** One pass, and every repetition is bounded, so that the time is linear in the text. */
export function tokenize(text: string): Token[] {
  const tokens: Token[] = []
  let end: number | undefined
  function add(type: Token['type'], written: string, word: string, start: number): void {
    const gap = gapBefore(text, end, start)
    end = start + written.length
    tokens.push({ type, text: written, word, start, end, gap })
  }
  for (let at = 0; at < text.length;) {
    const code = text.charCodeAt(at)
    if (code === SPACE) {
      at++
      continue
    }
    // Most of a text is plain words, whole numbers and punctuation, which need no pattern.
    const plainEnd = plainTokenEnd(text, at, code)
    if (plainEnd > at) {
      const written = text.slice(at, plainEnd)
      if (isAsciiLetter(code))
        add('word', written, hasCapital(text, at, plainEnd) ? written.toLowerCase() : written, at)
      else add(isDigit(code) ? 'digits' : 'sign', written, written, at)
      at = plainEnd
    } else {
      TOKEN.lastIndex = at
      const match = TOKEN.exec(text)
      if (!match) break
      at = TOKEN.lastIndex
      for (const [type, written, offset] of partsOf(match))
        add(type, written, ENTITIES.get(written) ?? fold(written), match.index + offset)
      // LaTeX's marks within a number take up room, and are no part of it.
      if (match[4]) end = tokens.at(-1)!.end = at
    }
  }
  return tokens
}

/** The end of an ASCII token that surely ends there, or else `start`. */
function plainTokenEnd(text: string, start: number, first: number): number {
  let at = start
  if (isAsciiLetter(first)) while (at - start < 100 && isAsciiLetter(text.charCodeAt(at))) at++
  else if (isDigit(first)) while (at - start < 100 && isDigit(text.charCodeAt(at))) at++
  else return isStop(first) ? start + 1 : start
  const next = text.charCodeAt(at)
  return isBlank(next) || (isStop(next) && isBlank(text.charCodeAt(at + 1))) ? at : start
}

/** `toLowerCase` is slow in a text that has any character beyond Latin-1, such as a euro sign. */
function hasCapital(text: string, start: number, end: number): boolean {
  for (let at = start; at < end; at++) if (text.charCodeAt(at) < 97) return true
  return false
}

function isBlank(code: number): boolean {
  return code === SPACE || code === 10
}

/** A comma or a full stop. */
function isStop(code: number): boolean {
  return code === 44 || code === 46
}

function isDigit(code: number): boolean {
  return code >= 48 && code <= 57
}

function isAsciiLetter(code: number): boolean {
  return (code >= 97 && code <= 122) || (code >= 65 && code <= 90)
}

function partsOf(match: RegExpExecArray): [type: Token['type'], written: string, offset: number][] {
  const [written, escape, link, word, digits] = [match[0], match[1], match[2], match[3], match[4]]
  if (escape) return []
  if (!digits) return [[word ? 'word' : link ? 'link' : 'sign', written, 0]]
  if (/[{\\]/.test(digits)) return [['digits', digits.replaceAll(/[{}]|\\[!,]/g, ''), 0]]
  if (!digits.includes(',') || ONE_NUMBER.test(digits)) return [['digits', digits, 0]]
  return [...digits.matchAll(/,|[^,]+/g)].map((part) => [part[0] === ',' ? 'sign' : 'digits', part[0], part.index])
}

function gapBefore(text: string, previousEnd: number | undefined, start: number): Token['gap'] {
  if (previousEnd === undefined) return 'line'
  if (previousEnd === start) return 'none'
  if (start - previousEnd === 1 && text.charCodeAt(previousEnd) === SPACE) return 'space'
  const between = text.slice(previousEnd, start).replaceAll(INLINE_TAG, '*')
  const isWrappedLine = /^ ?\r?\n *$/.test(between) && /[a-z]/.test(text.charAt(start))
  if (/\n|\\n|</.test(between) && !isWrappedLine) return 'line'
  return /^[*`\\]+$/.test(between) ? 'none' : 'space'
}
