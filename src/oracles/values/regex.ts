import * as z from 'zod'
import { asText } from '../../domain/json.ts'
import { code } from '../../domain/text.ts'
import { compilePattern } from '../../expressions/pattern.ts'
import { flagsOption, pathOption, patternsCompile } from '../option-schemas.ts'
import { defineOracle } from '../oracle.ts'
import { around, shown } from '../quote.ts'
import { absent } from './absent.ts'
import { textsOf } from './texts-of.ts'

export const regex = defineOracle({
  name: 'regex',
  summary: 'the pattern is found in the text',
  options: z
    .strictObject({
      path: pathOption,
      pattern: z.string().min(1).describe('A JavaScript regular expression, without slashes.'),
      flags: flagsOption,
    })
    .superRefine(patternsCompile('pattern')),
  seeks: 'answer',
  layer: 'format',
  idle: ({ path = 'output', pattern }) =>
    path === 'output' && /^(\^|\$|\.\*|\^\.\*|\.\*\$)?$/.test(asText(pattern)) ? 'accepts_anything' : undefined,
  check(run, { path, pattern, flags = '' }, context) {
    const written = `/${pattern}/${flags}`
    const found = context.valueAt(path, run)
    if (found === undefined) return absent(path, run, () => `a match of ${written}`)
    for (const text of new Set(textsOf(found).flatMap((one) => [one, one.normalize()]))) {
      const match = compilePattern(pattern.normalize(), flags).exec(text)
      if (!match) continue
      return {
        matches: true,
        explain: () => ({
          evidence: `${code(path)} matches ${code(written)}.`,
          expected: `no match of ${written}`,
          observed: around(text, match.index, match.index + match[0].length),
        }),
      }
    }
    return {
      matches: false,
      explain: () => ({
        evidence: `${code(path)} does not match ${code(written)}.`,
        expected: `a match of ${written}`,
        observed: shown(found),
      }),
    }
  },
})
