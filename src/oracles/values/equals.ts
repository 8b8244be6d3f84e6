import * as z from 'zod'
import { jsonValue } from '../../domain/json-value.ts'
import type { Json } from '../../domain/json.ts'
import { code } from '../../domain/text.ts'
import { parsedIfJson } from '../../expressions/parse-output.ts'
import { pathText } from '../../expressions/syntax.ts'
import { pathOption } from '../option-schemas.ts'
import { defineOracle } from '../oracle.ts'
import { quote, shown } from '../quote.ts'
import { absent } from './absent.ts'
import { isEqual } from './is-equal.ts'
import { subsetDifference } from './subset.ts'

/** Names the first field that differs, since two long objects look alike. */
function difference(path: string, found: Json, wanted: Json): string {
  const parsed = parsedIfJson(found)
  const lacking = subsetDifference(parsed, wanted)
  const extra = subsetDifference(wanted, parsed)
  if (lacking && lacking.path.length > 0) {
    const state = lacking.found === undefined ? 'missing' : quote(lacking.found)
    return `${code(pathText([path, ...lacking.path]))} is ${state}; expected ${quote(lacking.wanted)}.`
  }
  if (extra && extra.path.length > 0) return `${code(pathText([path, ...extra.path]))} is there, and should not be.`
  return `${code(path)} is ${quote(found)}; expected ${quote(wanted)}.`
}

export const equals = defineOracle({
  name: 'equals',
  summary: 'the value is deeply equal to `value`',
  options: z.strictObject({
    path: pathOption,
    value: jsonValue.describe('Any value. The text "49" is not the number 49.'),
  }),
  seeks: 'answer',
  layer: 'value',
  check(run, { path, value }, context) {
    const found = context.valueAt(path, run)
    if (found === undefined) return absent(path, run, () => shown(value))
    const matches = isEqual(found, value)
    return {
      matches,
      explain: () => ({
        evidence: matches ? `${code(path)} is ${quote(found)}, which is forbidden.` : difference(path, found, value),
        expected: matches ? `anything but ${shown(value)}` : shown(value),
        observed: shown(found),
      }),
    }
  },
})
