import * as z from 'zod'
import { code, foldCase } from '../../domain/text.ts'
import { pathOption } from '../option-schemas.ts'
import { defineOracle } from '../oracle.ts'
import { around, quote, shown } from '../quote.ts'
import { absent } from './absent.ts'
import { textsOf } from './texts-of.ts'

/** One form for what looks the same, since models set quotes and spaces as a typographer would. */
function plain(text: string): string {
  if (!/[\u0080-\uffff]/.test(text)) return text
  return text
    .normalize('NFC')
    .replaceAll(/[\u00a0\u2009\u202f]/g, ' ')
    .replaceAll(/[\u2010\u2011]/g, '-')
    .replaceAll(/[‘’]/g, "'")
    .replaceAll(/[“”]/g, '"')
}

export const contains = defineOracle({
  name: 'contains',
  summary: 'the text holds `value`',
  searchesText: true,
  options: z.strictObject({
    path: pathOption,
    value: z.union([z.string().min(1), z.number(), z.bigint(), z.boolean()]).describe('The text to find.'),
    ignore_case: z.boolean().default(false).describe('Whether capitals and small letters are the same.'),
  }),
  effects: { ignore_case: 'loosening_flag' },
  seeks: 'answer',
  layer: 'value',
  idle: ({ path = 'output', value }) => (path === 'output' && value === '' ? 'accepts_anything' : undefined),
  check(run, { path, value, ignore_case }, context) {
    const wanted = plain(String(value))
    const found = context.valueAt(path, run)
    if (found === undefined) return absent(path, run, () => `text with ${shown(wanted)}`)
    for (const text of textsOf(found).map(plain)) {
      const at = ignore_case ? foldCase(text).indexOf(foldCase(wanted)) : text.indexOf(wanted)
      if (at === -1) continue
      return {
        matches: true,
        explain: () => ({
          evidence: `${code(path)} contains ${quote(wanted)}.`,
          expected: `text without ${shown(wanted)}`,
          observed: around(text, at, at + wanted.length),
        }),
      }
    }
    return {
      matches: false,
      explain: () => ({
        evidence: `${code(path)} does not contain ${quote(wanted)}.`,
        expected: `text with ${shown(wanted)}`,
        observed: shown(found),
      }),
    }
  },
})
