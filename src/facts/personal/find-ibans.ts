import isIbanModule from 'validator/lib/isIBAN.js'
import type { Span } from '../fact.ts'

const SHORTEST = 15
const LONGEST = 34
const START = /(?<!\d|(?<!\\)[a-z])[a-z]{2}\d{2}(?=(?:[ \u00a0\u202f-]?[a-z\d]){11})/gi
const GROUP = /[ \u00a0\u202f-]?([a-z\d]{1,34})/iy

// The package is CommonJS, and loaders differ in whether they unwrap its `default`.
const isIban = (typeof isIbanModule === 'function' ? isIbanModule : isIbanModule.default) as (text: string) => boolean

export function findIbans(text: string): Span[] {
  const ibans: Span[] = []
  for (const { index: start } of text.matchAll(START)) {
    const end = ibanEnd(text, start)
    if (end !== undefined) ibans.push({ start, end, text: text.slice(start, end) })
  }
  return ibans
}

/** The words that follow an IBAN look like more of its groups, so each group's end is tried in turn. */
function ibanEnd(text: string, start: number): number | undefined {
  let compact = ''
  GROUP.lastIndex = start
  while (compact.length < LONGEST) {
    const group = GROUP.exec(text)
    if (!group) break
    compact += group[1]
    if (compact.length >= SHORTEST && isIban(compact)) return GROUP.lastIndex
  }
  return undefined
}
