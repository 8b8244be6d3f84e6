import type { Span } from '../fact.ts'

const GAP = String.raw`[ \u00a0\u202f.\u2011-]`

/** Unbroken, or grouped as cards are printed, with one kind of gap throughout. The longer forms come first. */
const SHAPES = [
  String.raw`\d{4}(${GAP})\d{4}\1\d{4}\1\d{4}\1\d{3}`,
  String.raw`\d{4}(${GAP})\d{4}\1\d{4}\1\d{1,4}`,
  String.raw`\d{4}(${GAP})\d{6}\1\d{4,5}`,
  String.raw`\d{13,19}`,
].map((shape) => new RegExp(String.raw`${shape}(?![\dA-Za-z]|-\w{4})`, 'y'))

/** Not inside an identifier, a phone number or a fraction. An escaped line break, as in JSON text, is no letter. */
const START = /(?<![\d+]|(?<!\\)[A-Za-z]|\d[.-])[2-6]\d{3}/g

/** One in ten numbers passes the checksum, so the issuer's prefix and length must fit too. */
const ISSUERS = [
  /^4(?:\d{12}|\d{15}|\d{18})$/, // Visa
  /^(?:5[1-5]|2[2-7])\d{14}$/, // Mastercard, Mir
  /^3[47]\d{13}$/, // American Express
  /^3(?:0[0-5]|[689]\d)\d{11}(?:\d{2})?$/, // Diners Club
  /^35(?:2[89]|[3-8]\d)\d{12,15}$/, // JCB
  /^(?:5[06-8]|6\d)\d{14,17}$/, // Discover, UnionPay, Maestro, Elo, RuPay
]

export function findCards(text: string): Span[] {
  const cards: Span[] = []
  for (const { index: start } of text.matchAll(START)) {
    if (start < (cards.at(-1)?.end ?? 0)) continue
    const card = cardAt(text, start)
    if (card) cards.push({ start, end: start + card.length, text: card })
  }
  return cards
}

function cardAt(text: string, start: number): string | undefined {
  for (const shape of SHAPES) {
    shape.lastIndex = start
    const written = shape.exec(text)?.[0]
    if (written && isCardNumber(written.replaceAll(/\D/g, ''))) return written
  }
  return undefined
}

function isCardNumber(digits: string): boolean {
  return ISSUERS.some((issuer) => issuer.test(digits)) && passesLuhn(digits)
}

function passesLuhn(digits: string): boolean {
  let sum = 0
  for (let place = 0; place < digits.length; place++) {
    const weighted = Number(digits[digits.length - 1 - place]) * (place % 2 === 0 ? 1 : 2)
    sum += weighted > 9 ? weighted - 9 : weighted
  }
  return sum % 10 === 0
}
