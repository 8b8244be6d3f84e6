import * as z from 'zod'
import { code, plural } from '../../domain/text.ts'
import { FACT_KINDS } from '../../facts/fact.ts'
import { ground, GROUNDED_KINDS, type Grounding, MOST_TALK } from '../../facts/ground.ts'
import { listOf, pathOption } from '../option-schemas.ts'
import { CheckError, defineOracle, type Explanation } from '../oracle.ts'
import { anyOf, around } from '../quote.ts'
import { absent } from '../values/absent.ts'
import { rememberedSources } from './remembered-facts.ts'
import { listUnsupported, shownNearest, shownUnsupported, subjectOf } from './shown-fact.ts'
import { evidenceFor, type Source, sourceSchema, sourceValues, unreadFile } from './sources.ts'

const allowed = z.union([z.string().min(1), z.number(), z.bigint()])

export const grounded = defineOracle({
  name: 'grounded',
  isLinear: true,
  summary: 'every quantity, date and time in the output is in a source',
  options: z.strictObject({
    path: pathOption,
    kinds: z
      .array(z.enum(GROUNDED_KINDS))
      .min(1)
      .default([...FACT_KINDS])
      .describe('What to check. `name` and `identifier` are checked only if listed.'),
    sources: z
      .array(sourceSchema)
      .min(1)
      .optional()
      .describe(
        'Where values may come from; each must be present. Default: those of `input`, `context` and `tools` that are.',
      ),
    allow: z
      .union([allowed, z.array(allowed)])
      .optional()
      .describe('Values that need no source, such as `24 hours` or `100`.'),
    derived: z
      .boolean()
      .default(true)
      .describe(
        'Accepts working that is shown, and a total, difference or count of the grounded values that the talk is about.',
      ),
  }),
  effects: { kinds: 'checked_or_all', sources: 'allowed_or_all', allow: 'allowed', derived: 'loosening_flag' },
  needsSources: true,
  layer: 'grounding',
  needs: ({ sources }) => evidenceFor(sources),
  check(run, { path, kinds, sources, allow, derived }, context) {
    const { names, values } = sourceValues(run, sources, context)
    if (names.length === 0)
      throw new CheckError('The run has no input, context or tool calls to hold the output against.')
    const output = context.valueAt(path, run)
    if (output === undefined) return absent(path, run, () => 'values from the sources')
    const turns = context.turnsOf(run) ?? []
    const talk = turns
      .slice(-MOST_TALK)
      .flatMap(({ user, output: reply = '' }) => [
        { text: user, isReply: false },
        { text: reply, isReply: true },
      ])
      .slice(0, -1)
    const grounding = ground(output, [...values, ...listOf(allow)], {
      kinds,
      derived,
      talk,
      read: rememberedSources(context, turns.length > 1 ? turns[0] : undefined),
    })
    const [first] = grounding.unsupported
    const file = first && names.includes('input') ? unreadFile(run) : undefined
    if (first && file) {
      throw new CheckError(
        `${code(shownUnsupported(first))} may be in ${code(file)}, which is not text. Give its text under ${code('expected')} or ${code('context')}, and list only that in ${code('sources')}.`,
      )
    }
    return { matches: grounding.unsupported.length === 0, explain: () => explain(grounding, path, names) }
  },
})

function explain({ checked, unsupported }: Grounding, path: string, sources: Source[]): Explanation {
  const where = anyOf(sources.map((source) => (source === 'tools' ? "the tools' results" : `the ${source}`)))
  const [first] = unsupported
  if (!first) {
    const evidence = `${subjectOf(path)} states ${plural(checked, 'value')}, and none that is not in ${where}.`
    return { evidence, expected: 'a value that no source has' }
  }
  const observed = around(first.within, first.span.start, first.span.end)
  if (first.rightResult !== undefined) {
    const right = String(Number(first.rightResult.toFixed(4)))
    const evidence = `${subjectOf(path)} states ${code(shownUnsupported(first))}, but its own working comes to ${code(right)}.`
    return { evidence, expected: right, observed, detail: listUnsupported(unsupported) }
  }
  const nearest = shownNearest(first)
  const listed = first.isForOtherDay ? first.nearest() : undefined
  const day = typeof listed === 'object' ? ` for ${code(listed.key ?? '')}` : ''
  const hint = nearest ? `; the nearest value there is ${code(nearest)}` : ''
  const more = unsupported.length > 1 ? ` It states ${plural(unsupported.length - 1, 'more unsupported value')}.` : ''
  return {
    evidence: `${subjectOf(path)} states ${code(shownUnsupported(first))}, which is not in ${where}${day}${hint}.${more}`,
    expected: nearest ? `a value from the sources, such as ${nearest}` : 'a value from the sources',
    observed,
    detail: listUnsupported(unsupported),
  }
}
