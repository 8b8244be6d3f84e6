import * as z from 'zod'
import { asText, type Json } from '../../domain/json.ts'
import { code, plural } from '../../domain/text.ts'
import { parsedIfJson } from '../../expressions/parse-output.ts'
import { boundsAreSound, pathOption } from '../option-schemas.ts'
import { defineOracle } from '../oracle.ts'
import { quote } from '../quote.ts'
import { absent } from '../values/absent.ts'
import { boundsText, isWithin, outsideText } from '../values/bounds.ts'
import { sentencesOf } from './sentences.ts'

const UNITS = ['characters', 'words', 'sentences', 'lines', 'items'] as const
const WITHOUT_SPACES = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}]/u

function countWords(text: string): number {
  if (!WITHOUT_SPACES.test(text)) return text.split(/\s+/).filter((word) => /[\p{L}\p{N}]/u.test(word)).length
  let count = 0
  for (const { isWordLike } of new Intl.Segmenter('en', { granularity: 'word' }).segment(text)) if (isWordLike) count++
  return count
}

function lengthOf(value: Json, unit: (typeof UNITS)[number]): number | undefined {
  if (unit === 'items') {
    const list = parsedIfJson(value)
    return Array.isArray(list) ? list.length : undefined
  }
  const text = asText(value ?? '')
  if (unit === 'words') return countWords(text)
  if (unit === 'sentences') return sentencesOf(text).length
  if (unit === 'lines') return text.split('\n').filter((line) => line.trim() !== '').length
  return text.length - (text.match(/[\uD800-\uDBFF][\uDC00-\uDFFF]/g)?.length ?? 0)
}

export const length = defineOracle({
  name: 'length',
  summary: 'the length is within the bounds, which are inclusive',
  options: z
    .strictObject({
      path: pathOption,
      min: z.int().min(0).optional().describe('The shortest length that matches.'),
      max: z.int().min(0).optional().describe('The longest length that matches.'),
      unit: z
        .enum(UNITS)
        .default('characters')
        .describe('What is counted. Blank lines are not; `items` are those of a list.'),
    })
    .superRefine(boundsAreSound),
  effects: { min: 'lower_bound', max: 'upper_bound' },
  layer: 'format',
  check(run, options, context) {
    const { path, unit } = options
    const found = context.valueAt(path, run)
    if (found === undefined) return absent(path, run, () => `${boundsText(options)} ${unit}`)
    const count = lengthOf(found, unit)
    if (count === undefined)
      return { matches: false, explain: () => ({ evidence: `${code(path)} is ${quote(found)}, not a list.` }) }
    const matches = isWithin(count, options)
    return {
      matches,
      explain() {
        const bounds = matches ? outsideText(options) : boundsText(options)
        const observed = plural(count, unit.slice(0, -1))
        return {
          evidence: `${code(path)} has ${observed}; expected ${bounds}.`,
          expected: `${bounds} ${unit}`,
          observed,
        }
      },
    }
  },
})
