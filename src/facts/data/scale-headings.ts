import { type Fact, isBare, isMoment, type Quantity, tidy } from '../fact.ts'

const SCALES: [scale: number, words: string][] = [
  [1e3, String.raw`thousands?|tausend|tsd|teur|milliers|miles|milhares|['’]?000['’]?s?`],
  [1e6, 'millions?|millionen|mio|mn|mm|millones|milh[õo]es'],
  [1e9, 'billions?|bn|milliarden|milliards|mrd|bilh[õo]es'],
  [1e5, 'lakhs?'],
  [1e7, 'crores?'],
]
const LETTERS: Record<string, number> = { k: 1e3, m: 1e6, b: 1e9 }

const CURRENCY = String.raw`(?:\p{Sc}|usd|eur|gbp|chf|jpy|cad|aud|inr|dollars|euros)`
const WORDS = SCALES.map(([, words]) => `(${words})`).join('|')
/** "In millions", "(thousands, except per share)", "USD bn", "$000s" and "(€m)". No figure stands before any of them. */
const HEADING = new RegExp(
  String.raw`(?:\b(?:in|en|em)\s{0,3}(?:${CURRENCY}\s?)?|\(\s?|(?<![\d.,] ?)${CURRENCY}\s?)(?:${WORDS})(?![\p{L}\d]|[.,]\d)` +
    String.raw`|(?<![\d.,] ?)(?:\p{Sc}|\b(?:usd|eur|gbp) ?)([kmb])(?![\p{L}\d])`,
  'giu',
)

/** The factors by which a text says that its figures are to be multiplied. */
export function scalesIn(text: string): number[] {
  const scales = new Set<number>()
  for (const [, ...groups] of text.matchAll(HEADING)) {
    const at = groups.findIndex(Boolean)
    scales.add(SCALES[at]?.[0] ?? LETTERS[groups[at]!.toLowerCase()]!)
  }
  return [...scales]
}

/** The figure as it stands, and also multiplied: such a heading has exceptions, like the amounts per share. */
export function underHeadings(fact: Fact, scales: readonly number[]): Fact {
  if (scales.length === 0 || isMoment(fact) || fact.scale || fact.spelt || fact.digits) return fact
  if (fact.aside === 'identifier' || !(isBare(fact) || fact.kind === 'money')) return fact
  const multiplied = [fact, ...(fact.parts ?? [])].flatMap((one) =>
    isMoment(one) ? [] : scales.map((scale) => times({ ...one, hasOpenSign: fact.hasOpenSign }, scale)),
  )
  return { ...fact, alternatives: [...(fact.alternatives ?? []), ...multiplied] }
}

function times(quantity: Quantity, scale: number): Quantity {
  const { kind, currencies, hasOpenSign, step = 1, start, end, text } = quantity
  const readings = quantity.readings.map((reading) => tidy(reading * scale))
  return { kind, value: readings[0]!, readings, currencies, hasOpenSign, scale, step: step * scale, start, end, text }
}
