import * as z from 'zod'
import { canonicalJson, isObject, parseJson, type Json } from '../../domain/json.ts'
import type { Observation } from '../../domain/observation.ts'
import { code, listNames } from '../../domain/text.ts'
import { comparableFacts, factKey } from '../../facts/same-facts.ts'
import { CheckError, defineOracle, type Match } from '../oracle.ts'
import { shown, shownRoute } from '../quote.ts'

const options = z
  .strictObject({
    path: z
      .string()
      .min(1)
      .optional()
      .describe('An expression for the value to compare. Default: the output, by its facts if it is prose.'),
    of: z
      .enum(['facts', 'tools'])
      .optional()
      .describe('Compares the facts that are stated, in any spelling, or the names of the tools that are called.'),
    as: z
      .enum(['equal', 'subset', 'absent'])
      .default('equal')
      .describe(
        '`subset`: the changed run has nothing that the original lacks. `absent`: it has nothing that the original has.',
      ),
  })
  .refine(({ path, of }) => path === undefined || of !== 'tools', {
    path: ['path'],
    message: 'has no effect with "of: tools"',
  })
type Options = z.output<typeof options>

/** A reply of so few words is a label, such as "not eligible", and not a wording. */
const LABEL = /^\s*\S+(\s+\S+){0,2}\s*$/
/** In a script without spaces, a whole paragraph would be one word. */
const UNSPACED_PROSE = /(?:[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}].*?){9}/su

/** What is compared, by a key that ignores spelling, with the text to show. */
type Items = Map<string, string>

export const same = defineOracle({
  name: 'same',
  summary:
    'in a relation, a value, the facts or the tools of the changed run are those of the original (or, with `as`, among them or none of them)',
  options,
  needs: ({ of, path }) => [
    'original',
    ...(of === 'tools' ? (['tool_calls'] as const) : path === undefined ? (['output'] as const) : []),
  ],
  check(run, { path, of, as }, context) {
    const original = run.original as Observation
    if (of === 'tools') return sameTools(original, run, as)
    const [before, after] = [original, run].map((one) =>
      path === undefined ? parsed(one.output) : context.valueAt(path, one),
    )
    const subject = code(path ?? 'output')
    if (before === undefined) return { matches: false, evidence: `${subject} is missing in the original run.` }
    const isWording = path === undefined && [before, after].some(isProse)
    if (of === undefined && !isWording) return sameValues(subject, before, after, as, path === undefined)

    const [had, has] = [factsOf(before), factsOf(after)]
    // A fact that the user gave may come back without any evidence for it.
    if (as === 'absent') for (const key of factsOf(run.input).keys()) had.delete(key)
    const isEmpty = had.size === 0 && (as === 'absent' || has.size === 0)
    return of === undefined && isEmpty ? withoutFacts(before === after, as) : compare('The facts', had, has, as)
  },
})

function isProse(value: Json | undefined): boolean {
  return typeof value === 'string' && (!LABEL.test(value) || UNSPACED_PROSE.test(value))
}

/** With no fact to look for, only a reply that has not changed at all tells anything. */
function withoutFacts(isUnchanged: boolean, as: Options['as']): Match {
  if (isUnchanged) return { matches: as !== 'absent', evidence: 'The reply is the same in both runs, word for word.' }
  const lack = as === 'absent' ? 'The original reply states no fact of its own' : 'Neither reply states a fact'
  throw new CheckError(
    `${lack}, and wordings are not compared. Give a ${code('path')}, a claim or ${code('of: tools')}; ${code('of: facts')} accepts replies without facts.`,
  )
}

function parsed(output: Json | undefined): Json | undefined {
  return typeof output === 'string' && /^\s*[[{]/.test(output) ? (parseJson(output) ?? output) : output
}

function factsOf(value: Json | undefined): Items {
  return new Map(comparableFacts(value ?? null).map((fact) => [factKey(fact), fact.text]))
}

function sameTools(original: Observation, changed: Observation, as: Options['as']): Match {
  if (!original.tool_calls) throw new CheckError('The original run has no trace.')
  const names = ({ tool_calls: calls = [] }: Observation): Items => new Map(calls.map(({ name }) => [name, name]))
  return {
    ...compare('The tools', names(original), names(changed), as),
    observed: shownRoute(changed.tool_calls ?? []),
  }
}

function sameValues(
  subject: string,
  before: Json,
  after: Json | undefined,
  as: Options['as'],
  isLabel: boolean,
): Match {
  const keyOf = (value: Json): string => (isLabel && typeof value === 'string' ? labelKey(value) : canonicalJson(value))
  if (as !== 'equal') return compare(`The values of ${subject}`, itemsOf(before, keyOf), itemsOf(after, keyOf), as)
  const matches = after !== undefined && keyOf(before) === keyOf(after)
  const evidence = matches
    ? `${subject} is ${code(shown(before))} in both runs.`
    : `${subject} was ${code(shown(before))}, and after the change ${code(shown(after))}.`
  return { matches, evidence, expected: shown(before), observed: shown(after) }
}

/** Its facts in any spelling, and its other words: "Yes, 30 days" is not "No, 30 days". */
function labelKey(label: string): string {
  const normal = comparableFacts(label).reduce(
    (text, fact) => text.replace(fact.text, () => ` ${factKey(fact)} `),
    label,
  )
  return normal
    .toLowerCase()
    .replaceAll(/(?:\s|[.,!](?!\d))+/g, ' ')
    .trim()
}

/** The items of a list, the entries of an object, or the value itself. */
function itemsOf(value: Json | undefined, keyOf: (value: Json) => string): Items {
  if (value === undefined || value === null) return new Map()
  const items = isObject(value)
    ? Object.entries(value).map(([key, item]) => ({ [key]: item }))
    : Array.isArray(value)
      ? value
      : [value]
  return new Map(items.map((item) => [keyOf(item), shown(item)]))
}

function compare(subject: string, had: Items, has: Items, as: Options['as']): Match {
  const textsOf = (items: Items, keep: (key: string) => boolean): string[] =>
    [...items].filter(([key]) => keep(key)).map(([, text]) => text)
  const faults = {
    lost: as === 'equal' ? textsOf(had, (key) => !has.has(key)) : [],
    gained: as === 'absent' ? [] : textsOf(has, (key) => !had.has(key)),
    kept: as === 'absent' ? textsOf(has, (key) => had.has(key)) : [],
  }
  const found = Object.entries(faults).flatMap(([verb, texts]) =>
    texts.length > 0 ? [`${verb} ${listNames(texts)}`] : [],
  )
  const all = (items: Items): string => [...items.values()].join(', ') || 'none'
  const wanted = { equal: 'the same as', subset: 'among', absent: 'none of' }[as]
  return {
    matches: found.length === 0,
    evidence:
      found.length > 0
        ? `After the change, the run ${found.join(' and ')}.`
        : `${subject} of the changed run are ${wanted} the original's.`,
    expected: `${wanted}: ${all(had)}`,
    observed: all(has),
  }
}
