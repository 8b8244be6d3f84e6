import type { Json } from '../../domain/json.ts'
import { foldCase } from '../../domain/text.ts'
import { comparableFacts, factKey } from '../../facts/same-facts.ts'

/** A reply of so few words is a label, such as "not eligible", and not a wording. */
const LABEL = /^\s*\S+(\s+\S+){0,2}\s*$/
/** In a script without spaces, a whole paragraph would be one word. */
const UNSPACED_PROSE = /(?:[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}].*?){9}/su

export function isProse(value: Json | undefined): boolean {
  return typeof value === 'string' && (!LABEL.test(value) || UNSPACED_PROSE.test(value))
}

/** Its facts in any spelling, and its other words: "Yes, 30 days" is not "No, 30 days". */
export function labelKey(label: string): string {
  const normal = comparableFacts(label).reduce(
    (text, fact) => text.replace(fact.text, () => ` ${factKey(fact)} `),
    label,
  )
  return foldCase(normal)
    .replaceAll(/(?:\s|[.,!](?!\d))+/g, ' ')
    .trim()
}
