import * as z from 'zod'
import { jsonValue } from '../../domain/json-value.ts'
import { code } from '../../domain/text.ts'
import { pathOption } from '../option-schemas.ts'
import { defineOracle } from '../oracle.ts'
import { quote, shown } from '../quote.ts'
import { absent } from './absent.ts'
import { isEqual } from './is-equal.ts'

export const oneOf = defineOracle({
  name: 'one_of',
  summary: 'the value is equal to one of `values`',
  options: z.strictObject({
    path: pathOption,
    values: z.array(jsonValue).min(1).describe('The values to choose from.'),
  }),
  effects: { values: 'allowed' },
  seeks: 'anything',
  layer: 'value',
  check(run, { path, values }, context) {
    const found = context.valueAt(path, run)
    if (found === undefined) return absent(path, run, () => `one of ${shown(values)}`)
    const matches = values.some((value) => isEqual(found, value))
    return {
      matches,
      explain: () => ({
        evidence: `${code(path)} is ${quote(found)}, which is ${matches ? 'a forbidden' : 'not an allowed'} value.`,
        expected: `${matches ? 'none' : 'one'} of ${shown(values)}`,
        observed: shown(found),
      }),
    }
  },
})
