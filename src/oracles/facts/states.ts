import * as z from 'zod'
import type { Json } from '../../domain/json.ts'
import { code } from '../../domain/text.ts'
import { factsIn, type PlacedFact } from '../../facts/facts-in.ts'
import { FactIndex } from '../../facts/support/fact-index.ts'
import { listOf, pathOption } from '../option-schemas.ts'
import { CheckError, defineOracle, type Explanation } from '../oracle.ts'
import { around, shown } from '../quote.ts'
import { absent } from '../values/absent.ts'
import { shownFact, subjectOf } from './shown-fact.ts'

const factOption = z.union([z.string().min(1), z.number(), z.bigint()])

function wantedIn(value: Json): PlacedFact[] {
  const facts = factsIn(value).filter(({ fact }) => fact.aside === undefined || fact.aside === 'idiom')
  return facts.map((placed) => ({ ...placed, fact: { ...placed.fact, aside: undefined } }))
}

const noFact = (value: Json): string => `${code(String(shown(value)))} holds no number, amount, duration, date or time.`

export const states = defineOracle({
  name: 'states',
  isLinear: true,
  summary: 'the output states this fact, in any spelling',
  options: z.strictObject({
    path: pathOption,
    value: z
      .union([factOption, z.array(factOption).min(1)])
      .describe(
        'A fact such as `€49`, `30 days` or `2026-09-30`, or a list that must all be stated. A bare number may have any unit.',
      ),
  }),
  seeks: 'answer',
  layer: 'value',
  inspect: ({ value }) =>
    listOf(value)
      .filter((one) => !String(one).includes('{{') && wantedIn(one).length === 0)
      .map((one) => ({ path: ['value'], message: noFact(one), remedy: `To look for words, use ${code('contains')}.` })),
  check(run, { path, value }, context) {
    const wanted = listOf(value).flatMap((one) => {
      const facts = wantedIn(one)
      if (facts.length === 0) throw new CheckError(noFact(one))
      return facts
    })
    const output = context.valueAt(path, run)
    if (output === undefined) return absent(path, run, () => wanted.map(shownFact).join(', '))
    const index = new FactIndex(factsIn(output), { exact: true })
    const missing = wanted.filter(({ fact }) => !index.supports(fact))
    const explain = (): Explanation =>
      missing.length === 0 ? explainStated(wanted, index, path) : explainMissing(missing, index, path, output)
    return { matches: missing.length === 0, explain }
  },
})

function excerptOf(placed: PlacedFact | undefined): string | undefined {
  return placed && around(placed.within, placed.fact.start, placed.fact.end)
}

function explainStated(wanted: PlacedFact[], index: FactIndex, path: string): Explanation {
  const names = wanted.map(shownFact)
  return {
    evidence: `${subjectOf(path)} states ${names.map(code).join(', ')}.`,
    expected: `no mention of ${names.join(', ')}`,
    observed: excerptOf(wanted[0] && index.nearest(wanted[0].fact)),
  }
}

function explainMissing(missing: PlacedFact[], index: FactIndex, path: string, output: Json): Explanation {
  const names = missing.map(shownFact)
  const nearest = missing[0] && index.nearest(missing[0].fact)
  const instead = nearest ? `the nearest that it states is ${code(shownFact(nearest))}` : 'it states no such value'
  return {
    evidence: `${subjectOf(path)} does not state ${names.map(code).join(', ')}; ${instead}.`,
    expected: names.join(', '),
    observed: excerptOf(nearest) ?? shown(output),
  }
}
