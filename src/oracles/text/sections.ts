import * as z from 'zod'
import { asText } from '../../domain/json.ts'
import { code, listNames } from '../../domain/text.ts'
import { pathOption } from '../option-schemas.ts'
import { defineOracle } from '../oracle.ts'
import { shown } from '../quote.ts'
import { absent } from '../values/absent.ts'

/** Without marks, numbering and case: "## 2. **Next steps**:" is "next steps". */
function plain(title: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []
  const first = words.findIndex((word) => !/^\d+$/.test(word))
  return words.slice(Math.max(first, 0)).join(' ')
}

/** What each line would be as a heading: all of it, what stands before a colon, or a bold opening. Code is left out. */
function titlesIn(text: string): string[] {
  const titles: string[] = []
  let inFence = false
  for (const line of text.split('\n').map((whole) => whole.trim())) {
    if (line.startsWith('```')) inFence = !inFence
    else if (!inFence) titles.push(/^(?:[-*+] |\d+[.)] )?\*\*([^*]+)\*\*/.exec(line)?.[1] ?? line.split(/[:：]/, 1)[0]!)
  }
  return titles.map(plain)
}

export const sections = defineOracle({
  name: 'sections',
  summary:
    'the text has these sections: each is a heading, a bold opening, a label before a colon, or a line of its own',
  options: z.strictObject({
    path: pathOption,
    sections: z
      .array(z.string().regex(/[\p{L}\p{N}]/u, 'must hold a word'))
      .min(1)
      .describe('Their titles. Case, marks and numbering do not matter.'),
    ordered: z.boolean().default(false).describe('Whether they must come in this order.'),
  }),
  effects: { sections: 'checked', ordered: 'tightening_flag' },
  layer: 'format',
  check(run, { path, sections: wanted, ordered }, context) {
    const expected = `the sections ${wanted.join(ordered ? ' → ' : ', ')}`
    const found = context.valueAt(path, run)
    if (found === undefined) return absent(path, run, () => expected)
    const titles = titlesIn(asText(found))
    const places = wanted.map((title) => titles.indexOf(plain(title)))
    const missing = wanted.filter((_, index) => places[index] === -1)
    const early = ordered ? places.findIndex((place, index) => index > 0 && place < places[index - 1]!) : -1
    const matches = missing.length === 0 && early === -1
    return {
      matches,
      explain() {
        const observed = shown(found)
        if (matches)
          return { evidence: `${code(path)} has ${listNames(wanted)}.`, expected: `not ${expected}`, observed }
        if (missing.length > 0)
          return { evidence: `${code(path)} has no section ${listNames(missing)}.`, expected, observed }
        return {
          evidence: `The section ${code(wanted[early]!)} comes before ${code(wanted[early - 1]!)}.`,
          expected,
          observed,
        }
      },
    }
  },
})
