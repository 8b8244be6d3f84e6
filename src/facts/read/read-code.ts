import { plainNumber, type Quantity } from '../fact.ts'
import { phrases } from '../text/phrases.ts'
import type { Read, Scan } from '../text/scan.ts'

/** Phone numbers, card numbers and the like: groups of digits that name something and measure nothing. */
const CODE = new RegExp(
  `(?:${[
    String.raw`\+\d{1,3}(?:[ .-]?\(?\d{1,4}\)?){2,6}`,
    String.raw`(?:1[ .-]?)?\(\d{2,4}\)[ .-]?\d{3,5}[ .-]?\d{4}`,
    String.raw`(?:1[ .-])?\d{3}[ .-]\d{3}[ .-]\d{4}`,
    String.raw`\d{4}(?: \d{4}){2,7}(?: \d{1,3})?`,
    String.raw`(?:\d\d \d{3}|\d{3} \d\d) \d\d \d\d`,
    String.raw`\d\d 9\d{4}-\d{4}`,
    String.raw`\d{1,6}(?:-\d{2,8}){2,5}`,
    String.raw`0\d{1,4}(?:[ ./-]\d{2,8}){1,5}`,
    String.raw`0\d{6,40}|\d{16,400}`,
  ].join('|')})(?![\\d:]|[.,]\\d)`,
  'y',
)

const FEWEST_DIGITS = 7

const endings = phrases(() => [
  [
    true,
    `ending in, ending with, ending, ends in, ends with, last four digits, last 4 digits, endet auf, endend auf, endziffern,
    endung, terminant par, finissant par, termina en, terminada en, terminado en, termina em, terminado em, final, •, …`,
  ],
])

export function readCode(scan: Scan, at: number): Read<Quantity> | undefined {
  const token = scan.tokens[at]
  if (!token || (token.type !== 'digits' && token.text !== '+' && token.text !== '(')) return undefined
  if (/^\d{4}$/.test(token.text) && isEnding(scan, at)) return codeOf(scan, at, at + 1)
  CODE.lastIndex = token.start
  const written = CODE.exec(scan.text)?.[0]
  if (!written || written.replaceAll(/\D/g, '').length < FEWEST_DIGITS) return undefined
  let next = at + 1
  while ((scan.tokens[next]?.start ?? Infinity) < token.start + written.length) next++
  return codeOf(scan, at, next)
}

/** The last digits of a card: "ending in 4242", "****4242". */
function isEnding(scan: Scan, at: number): boolean {
  const start = scan.tokens[at]?.start ?? 0
  return endings.before(scan, at) ?? /\*{4} ?$/.test(scan.text.slice(Math.max(0, start - 5), start))
}

function codeOf(scan: Scan, at: number, next: number): Read<Quantity> {
  const span = scan.span(at, next)
  const digits = span.text.replace('(0)', '').replaceAll(/\D/g, '')
  return { value: { ...plainNumber(Number(digits.slice(0, 300)), span), digits }, next }
}
