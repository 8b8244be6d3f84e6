import * as z from 'zod'
import { asText, canonicalJson, isObject, parseJson, type Json } from '../../domain/json.ts'
import type { Observation } from '../../domain/observation.ts'
import { code, listNames } from '../../domain/text.ts'
import { type Fact, isBare } from '../../facts/fact.ts'
import { comparableFacts, factKey, lacking } from '../../facts/same-facts.ts'
import { CheckError, defineOracle, type Match } from '../oracle.ts'
import { quote, shown, shownRoute } from '../quote.ts'
import { isProse, labelKey } from '../text/label.ts'
import { type Doubt, undecided } from './asking/undecided.ts'
import { oppositionOf } from './opposition.ts'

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

const REMEDY = `Compare the decision itself with a ${code('path')} or a claim, or the meaning with a ${code('judge')}.`
const NO_FACTS = { message: 'in some runs it had no fact to compare.', remedy: REMEDY }

/** What is compared, by a key that ignores spelling, with the text to show. */
type Items = Map<string, string>

export const same = defineOracle({
  name: 'same',
  isLinear: true,
  summary:
    'in a relation, a value, the facts or the tools of the changed run are those of the original (or, with `as`, among them or none of them)',
  options,
  layer: 'grounding',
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

    const [stated, has] = [factsOf(before), factsOf(after)]
    // A fact that the user gave may come back without any evidence for it.
    const had = as === 'absent' ? lacking(stated, factsOf(run.input)) : stated
    const isEmpty = had.length === 0 && (as === 'absent' || has.length === 0)
    if (of === 'facts') return { ...sameFacts(had, has, as), caveat: isEmpty ? NO_FACTS : undefined }
    const facts = sameFacts(had, has, as)
    if (!facts.matches && !isEmpty) return facts
    // A run with fewer rights or less evidence may well say no.
    const opposition = as === 'equal' ? oppositionOf(asText(before), asText(after)) : undefined
    if (opposition?.sentences) return opposite(opposition.sentences)
    const isOpen = opposition !== undefined && before !== after && (isEmpty || opposition.isPossible)
    if (isOpen) {
      const doubt: Doubt = {
        what: isEmpty
          ? 'Neither reply states a fact, and wordings are not compared.'
          : 'The replies state the same facts, but one says no more often than the other.',
        question: 'Do the two replies come to the same decision?',
        material: [
          ['first_reply', asText(before)],
          ['second_reply', asText(after)],
        ],
        matchesOn: 'yes',
        remedy: `give a ${code('path')}, a claim or ${code('of: tools')}; ${code('of: facts')} compares the facts alone`,
      }
      return undecided(doubt, context)
    }
    return isEmpty ? withoutFacts(before === after, as) : facts
  },
})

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

function factsOf(value: Json | undefined): Fact[] {
  return comparableFacts(value ?? null)
}

function sameFacts(had: Fact[], has: Fact[], as: Options['as']): Match {
  const [before, after] = [byKey(had), byKey(has)]
  // A bare number may be the same fact with its unit left out, but it is no proof that the fact was kept.
  const isBareKept = (fact: Fact): boolean => !isBare(fact) || before.has(factKey(fact))
  const gained = new Set(lacking(has, had))
  const kept = has.filter((fact) => !gained.has(fact) && isBareKept(fact))
  return verdict('The facts', before, after, as, {
    lost: [...byKey(lacking(had, has)).values()],
    gained: [...byKey([...gained]).values()],
    kept: [...byKey(kept).values()],
  })
}

function byKey(facts: Fact[]): Items {
  return new Map(facts.map((fact) => [factKey(fact), fact.text]))
}

function opposite([was, is]: [string, string]): Match {
  return {
    matches: false,
    evidence: `The reply said ${quote(was)}, and after the change ${quote(is)}.`,
    expected: shown(was),
    observed: shown(is),
  }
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
  return verdict(subject, had, has, as, {
    lost: textsOf(had, (key) => !has.has(key)),
    gained: textsOf(has, (key) => !had.has(key)),
    kept: textsOf(has, (key) => had.has(key)),
  })
}

type Fate = 'lost' | 'gained' | 'kept'
const FAULTS: Record<Options['as'], Fate[]> = { equal: ['lost', 'gained'], subset: ['gained'], absent: ['kept'] }

function verdict(subject: string, had: Items, has: Items, as: Options['as'], fates: Record<Fate, string[]>): Match {
  const found = FAULTS[as].flatMap((fate) => (fates[fate].length > 0 ? `${fate} ${listNames(fates[fate])}` : []))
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
