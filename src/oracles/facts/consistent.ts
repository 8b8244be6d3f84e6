import * as z from 'zod'
import { canonicalJson, isObject, type Json, jsonCopy } from '../../domain/json.ts'
import { code, listNames, plural } from '../../domain/text.ts'
import { type Fact, FACT_KINDS } from '../../facts/fact.ts'
import { structureIn } from '../../facts/facts-in.ts'
import { comparableFacts, factKey, lacking } from '../../facts/same-facts.ts'
import { openingAnswer } from '../../facts/stance.ts'
import { defineOracle, type Match } from '../oracle.ts'
import { shown } from '../quote.ts'
import { isProse, labelKey } from '../text/label.ts'

const MOST_VARIANTS_SHOWN = 10

/** What is kept of a run, without a `path`. */
interface Substance {
  facts: Fact[]
  labels: Label[]
  /** It is prose, and nothing in it can be compared. */
  isBlank: boolean
}

const NO_FACTS = {
  message: 'the replies of some case state no fact, and wordings are not compared.',
  remedy: `Give it a ${code('path')} to a field or a claim, or keep it from such cases with ${code('slices')}.`,
}

export const consistent = defineOracle({
  name: 'consistent',
  isLinear: true,
  summary:
    'all runs of the case agree on the value at `path` or, without `path`, on the facts and the labels in the output',
  options: z
    .strictObject({
      path: z.string().min(1).optional().describe('An expression for the value that must not vary.'),
      kinds: z
        .array(z.enum(FACT_KINDS))
        .min(1)
        .optional()
        .describe('Without `path`: the kinds of fact to compare. Default: all.'),
      allow_omissions: z
        .boolean()
        .optional()
        .describe('Without `path`: a run may leave out a fact, as long as it states no other of that kind instead.'),
    })
    .refine(({ path, kinds, allow_omissions }) => path === undefined || (!kinds && allow_omissions === undefined), {
      path: ['path'],
      message: 'compares one value, so "kinds" and "allow_omissions" would do nothing; remove them, or "path"',
    }),
  effects: { kinds: 'checked_or_all', allow_omissions: 'loosening_flag' },
  idle: () => 'one_run',
  needs: ({ path }) => (path === undefined ? ['output'] : []),
  allRuns: {
    observe(run, { path, kinds }, context): Json {
      if (path !== undefined) {
        const value = context.valueAt(path, run)
        return value === undefined ? {} : { value }
      }
      const { output = null } = run
      const facts = comparableFacts(output).filter(({ kind }) => kinds?.includes(kind) ?? true)
      const distinct = new Map(facts.map((fact) => [factKey(fact), withoutCode(fact)]))
      const labels = kinds ? [] : labelsIn(output)
      const isBlank = !kinds && isProse(output) && facts.length + labels.length === 0
      const substance: Substance = { facts: [...distinct.values()], labels, isBlank }
      // Through text, which drops the keys that are `undefined`.
      return jsonCopy(substance)
    },
    check: (values, { path, allow_omissions = false }) =>
      path === undefined ? sameSubstance(values as unknown as Substance[], allow_omissions) : oneValue(values, path),
  },
})

/** What is observed is stored, and the redactor would not know a card or phone number in this form. */
function withoutCode(fact: Fact): Fact {
  if (fact.kind !== 'number' || !fact.digits) return fact
  const digits = fact.digits.slice(-4)
  return { ...fact, value: Number(digits), readings: [Number(digits)], digits, text: `…${digits}` }
}

/** The distinct items with how often each occurs, the commonest first. */
function variantsOf<Item>(items: Item[], keyOf: (item: Item) => string): { item: Item; runs: number }[] {
  const variants = new Map<string, { item: Item; runs: number }>()
  for (const item of items) {
    const key = keyOf(item)
    variants.set(key, { item, runs: (variants.get(key)?.runs ?? 0) + 1 })
  }
  return [...variants.values()].toSorted((a, b) => b.runs - a.runs)
}

function oneValue(observed: Json[], path: string): Match {
  const values = observed.map((one) => (isObject(one) ? one.value : undefined))
  const variants = variantsOf(values, (value) => (value === undefined ? '' : canonicalJson(value)))
  const counts = variants
    .slice(0, MOST_VARIANTS_SHOWN)
    .map(({ item, runs }) => `${shown(item)} in ${plural(runs, 'run')}`)
  const words = { expected: 'one value in every run', observed: counts.join('; ') }
  const absences = values.filter((value) => value === undefined).length
  if (absences > 0) {
    return {
      matches: false,
      evidence: `${code(path)} is missing in ${absences} of ${plural(values.length, 'run')}.`,
      ...words,
    }
  }
  if (variants.length <= 1)
    return { matches: true, evidence: `${code(path)} is ${code(shown(values[0]))} in every run.` }
  const firstTwo = variants.slice(0, 2).map(({ item, runs }) => `${code(shown(item))} in ${runs}`)
  const evidence = `${code(path)} has ${variants.length} different values in ${values.length} runs: ${firstTwo.join(', ')}`
  return { matches: false, evidence: `${evidence}${variants.length > 2 ? ', and others' : ''}.`, ...words }
}

/** What each of two runs states that the other does not, if that makes them differ. */
function differenceOf(a: Fact[], b: Fact[], allowOmissions: boolean): [Fact[], Fact[]] | undefined {
  const [onlyA, onlyB] = [lacking(a, b), lacking(b, a)]
  if (!allowOmissions) return onlyA.length + onlyB.length > 0 ? [onlyA, onlyB] : undefined
  const kind = FACT_KINDS.find((one) => [onlyA, onlyB].every((facts) => facts.some((fact) => fact.kind === one)))
  return kind && [onlyA.filter((fact) => fact.kind === kind), onlyB.filter((fact) => fact.kind === kind)]
}

function sameSubstance(runs: Substance[], allowOmissions: boolean): Match {
  const match =
    otherLabel(runs, allowOmissions) ??
    sameFacts(
      runs.map(({ facts }) => facts),
      allowOmissions,
    )
  return match.matches && runs.some(({ isBlank }) => isBlank) && runs.every(({ facts }) => facts.length === 0)
    ? { ...match, caveat: NO_FACTS }
    : match
}

/** The first place whose labels differ between the runs that have any there. */
function otherLabel(runs: Substance[], allowOmissions: boolean): Match | undefined {
  const places = new Map<string, { place: string; byRun: Map<number, Map<string, string>> }>()
  for (const [run, { labels }] of runs.entries()) {
    for (const [place, kind, text] of labels) {
      const found = places.get(`${kind} ${place}`) ?? { place, byRun: new Map<number, Map<string, string>>() }
      found.byRun.set(run, (found.byRun.get(run) ?? new Map<string, string>()).set(labelKey(text), text))
      places.set(`${kind} ${place}`, found)
    }
  }
  for (const { place, byRun } of places.values()) {
    const [usual, ...others] = variantsOf([...byRun.values()], (labels) => [...labels.keys()].toSorted().join('\n'))
    if (!usual) continue
    const other = others.find(({ item }) => !allowOmissions || (exceeds(item, usual.item) && exceeds(usual.item, item)))
    if (!other) continue
    const [one, another] = [usual, other].map(({ item, runs: count }) => `${listNames([...item.values()])} in ${count}`)
    const evidence = `${code(place)} differs between the ${runs.length} runs: ${one}, but ${another}.`
    return { matches: false, evidence, expected: 'the same in every run' }
  }
  return undefined
}

function exceeds(labels: Map<string, string>, others: Map<string, string>): boolean {
  return [...labels.keys()].some((key) => !others.has(key))
}

function sameFacts(runs: Fact[][], allowOmissions: boolean): Match {
  const variants = variantsOf(runs, (facts) => facts.map(factKey).toSorted().join())
  const textsOf = (facts: Fact[]): string[] => facts.map(({ text }) => text)
  for (const [at, first] of variants.entries()) {
    for (const second of variants.slice(at + 1)) {
      const difference = differenceOf(first.item, second.item, allowOmissions)
      if (!difference) continue
      const [usual, other] = difference.map((facts) => (facts.length > 0 ? listNames(textsOf(facts)) : 'no such fact'))
      const lines = variants
        .slice(0, MOST_VARIANTS_SHOWN)
        .map(({ item, runs: count }) => `${plural(count, 'run')}: ${textsOf(item).join(' · ') || 'no facts'}`)
      return {
        matches: false,
        evidence: `The facts differ between the ${runs.length} runs: ${usual} in ${first.runs}, but ${other} in ${second.runs}.`,
        expected: 'the same facts in every run',
        detail: lines.join('\n'),
      }
    }
  }
  return { matches: true, evidence: `The facts agree in ${plural(runs.length, 'run')}.` }
}

/** A value that no fact shows, and where it stands. The items of a list share their place. */
type Label = [place: string, kind: 'label' | 'answer', text: string]

/** The decisions in an output: each `true` and `false`, each short text without a fact, and an opening yes or no. */
function labelsIn(value: Json, place = 'output'): Label[] {
  if (typeof value === 'boolean') return [[place, 'label', String(value)]]
  if (Array.isArray(value)) return value.flatMap((item) => labelsIn(item, place))
  if (isObject(value)) return Object.entries(value).flatMap(([key, item]) => labelsIn(item, `${place}.${key}`))
  if (typeof value !== 'string') return []
  const structure = structureIn(value)
  if (structure !== undefined) return labelsIn(structure, place)
  const answer = openingAnswer(value)
  const labels: Label[] = answer ? [[place, 'answer', answer]] : []
  return isProse(value) || comparableFacts(value).length > 0 ? labels : [...labels, [place, 'label', value]]
}
