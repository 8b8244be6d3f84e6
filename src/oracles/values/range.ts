import * as z from 'zod'
import { code } from '../../domain/text.ts'
import { ExpressionError } from '../../expressions/expression-error.ts'
import { parsedIfJson } from '../../expressions/parse-output.ts'
import { isMoment } from '../../facts/fact.ts'
import { findFacts } from '../../facts/find-facts.ts'
import { boundsAreSound, pathOption } from '../option-schemas.ts'
import { defineOracle } from '../oracle.ts'
import { quote, shown } from '../quote.ts'
import { absent } from './absent.ts'
import { boundsText, isWithin, outsideText, type Bounds } from './bounds.ts'

const tolerance = z.strictObject({
  kind: z
    .enum(['engineering', 'measurement_noise', 'model_variance', 'business', 'measurement', 'model'])
    .describe('Where the slack comes from. `measurement` and `model` are short for the two longer names.'),
  reason: z.string().trim().min(1).describe('Why the bound stands where it does. A failure shows it.'),
})

function statesNumberWithin(text: string, bounds: Bounds): boolean {
  return findFacts(text).some((fact) => !isMoment(fact) && fact.readings.some((reading) => isWithin(reading, bounds)))
}

export const range = defineOracle({
  name: 'range',
  summary: 'the number is within the bounds, which are inclusive',
  options: z
    .strictObject({
      path: pathOption,
      min: z.number().optional().describe('The lowest number that matches.'),
      max: z.number().optional().describe('The highest number that matches.'),
      tolerance: tolerance.optional().describe('The kind of slack that the bounds allow, and the reason for it.'),
    })
    .superRefine(boundsAreSound),
  effects: { min: 'lower_bound', max: 'upper_bound' },
  seeks: 'anything',
  layer: 'value',
  check(run, options, context) {
    const { path, min, max } = options
    const found = context.valueAt(path, run)
    if (found === undefined) return absent(path, run, () => boundsText(options))
    // A command prints its number as text.
    const read = path === 'output' ? parsedIfJson(found) : found
    const value = typeof read === 'bigint' ? Number(read) : read
    if (typeof value === 'string' && statesNumberWithin(value, options)) {
      // This fails a forbidden property too, which a mismatch would pass.
      throw new ExpressionError(
        `${code(path)} is ${quote(value)}, which is text and not a number, and states one that is ${boundsText(options)}.`,
        'Have the application return a number, or read it with a claim.',
      )
    }
    const isNumber = typeof value === 'number'
    const matches = isNumber && isWithin(value, options)
    return {
      matches,
      bounded: isNumber ? { value, min, max } : undefined,
      explain() {
        const expected = matches ? outsideText(options) : boundsText(options)
        const { kind, reason } = options.tolerance ?? {}
        return {
          evidence: `${code(path)} is ${quote(value)}${isNumber ? '' : ', which is not a number'}; expected ${expected}.`,
          expected,
          observed: shown(value),
          detail: kind && `Tolerance (${kind.replace('_', ' ')}): ${reason}`,
        }
      },
    }
  },
})
