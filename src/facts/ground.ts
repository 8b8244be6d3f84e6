import { asText, type Json } from '../domain/json.ts'
import { lazy } from '../domain/lazy.ts'
import { type Fact, FACT_KINDS, type Span } from './fact.ts'
import { factsIn, isClaim, type PlacedFact } from './facts-in.ts'
import { findIdentifiers, findNames } from './find-labels.ts'
import { type Derivation, derive, type Worked } from './support/derive.ts'
import { Records } from './support/records.ts'
import { LabelIndex } from './support/label-index.ts'
import { wrongOpeningHours } from './support/opening-hours.ts'
import { relativeDays } from './support/relative-days.ts'
import { cellFinder } from './support/rows.ts'
import { SourceFacts } from './support/source-facts.ts'
import { textsIn } from './texts-in.ts'

export const GROUNDED_KINDS = [...FACT_KINDS, 'name', 'identifier'] as const
export type GroundedKind = (typeof GROUNDED_KINDS)[number]

export const MOST_TALK = 24

export interface GroundOptions {
  /** Default: all but names and identifiers. */
  kinds?: readonly GroundedKind[]
  /** Whether a value may follow from supported ones by arithmetic. Default: true. */
  derived?: boolean
  /** What the two sides have said before, in order. It supports nothing, but tells what the talk is about. */
  talk?: { text: Json; isReply: boolean }[]
  /** Reads the sources, and may remember them. */
  read?: (sources: Json[]) => SourceFacts
}

/** A value of the output that no source supports. */
export interface Unsupported {
  span: Span
  within: string
  key?: string
  /** A time that the sources have, but not for the day that the output gives it. */
  isForOtherDay?: boolean
  /** What the output's own working comes to. */
  rightResult?: number
  /** The supported value that is closest to it. Finding it takes time, so ask only for those that are shown. */
  nearest(): PlacedFact | string | undefined
}

export interface Grounding {
  checked: number
  unsupported: Unsupported[]
}

/** Holds the values that an output states against its sources. */
export function ground(output: Json, sources: Json[], options: GroundOptions = {}): Grounding {
  const { kinds = FACT_KINDS } = options
  const parts = [groundFacts(output, sources, kinds, options), groundLabels(output, sources, kinds)]
  return {
    checked: parts.reduce((sum, part) => sum + part.checked, 0),
    unsupported: parts.flatMap((part) => part.unsupported),
  }
}

function groundFacts(
  output: Json,
  sources: Json[],
  kinds: readonly GroundedKind[],
  { derived = true, talk = [], read = (all) => new SourceFacts().add(all) }: GroundOptions,
): Grounding {
  const stated = factsIn(output)
  const claims = stated.filter(isClaim)
  const checked = claims.filter(({ fact }) => kinds.includes(fact.kind))
  if (checked.length === 0) return { checked: 0, unsupported: [] }
  const { given, index, today } = read(sources)
  const wrongHours = wrongOpeningHours(claims, given)
  const facts = claims.map(({ fact }) => fact)
  const isStepAway = lazy(() => relativeDays(textsIn([output, sources]), given, index))
  const isRelative = (fact: Fact): boolean => fact.kind === 'date' && isStepAway()(fact)
  const supportedOf = (some: Fact[]): Set<Fact> =>
    new Set(some.filter((fact) => index.supports(fact) || isRelative(fact)))
  const supported = supportedOf(facts)

  const records = lazy(() => new Records(given))
  const cells = lazy(() => cellFinder(given))
  const recent = talk.slice(-MOST_TALK)
  const deriveIn = (
    text: Json,
    own: PlacedFact[],
    known: Set<Fact>,
    before: typeof talk,
    worked: () => Worked,
  ): Derivation =>
    derive(own, known, {
      today,
      worked,
      cellOf: (quantity) => cells()(quantity),
      inPlay: () =>
        records().inPlay(
          asText(text),
          before.map((said) => asText(said.text)),
        ),
    })
  const worked = lazy(() => {
    const sofar: Worked = { derived: [], latest: [] }
    for (const [at, { text, isReply }] of recent.entries()) {
      const own = isReply ? factsIn(text) : []
      const known = supportedOf(own.filter(isClaim).map(({ fact }) => fact))
      const { derived: found } = deriveIn(text, own, known, recent.slice(0, at), () => sofar)
      sofar.derived.push(...found)
      if (known.size + found.size > 0) sofar.latest = [...known, ...found]
    }
    return sofar
  })
  const { derived: computed, wrong } = derived
    ? deriveIn(output, stated, supported, recent, worked)
    : { derived: undefined, wrong: undefined }
  const unsupported = checked
    .filter(({ fact }) => wrongHours.has(fact) || wrong?.has(fact) || (!supported.has(fact) && !computed?.has(fact)))
    .map(({ fact, within, key }) => ({
      span: fact,
      within,
      key,
      isForOtherDay: wrongHours.has(fact) && supported.has(fact),
      rightResult: wrong?.get(fact),
      nearest: () => wrongHours.get(fact) ?? index.nearest(fact),
    }))
  return { checked: checked.length, unsupported }
}

function groundLabels(output: Json, sources: Json[], kinds: readonly GroundedKind[]): Grounding {
  const grounding: Grounding = { checked: 0, unsupported: [] }
  if (!kinds.includes('name') && !kinds.includes('identifier')) return grounding
  const index = new LabelIndex(sources)
  for (const within of textsIn(output)) {
    // A field that holds a name and nothing else has no sentence to start.
    const isNameAlone = within !== output && /^\p{Lu}[\p{L}'-]{1,40}(?: \p{Lu}[\p{L}'-]{1,40}){1,4}$/u.test(within)
    const names = isNameAlone ? [{ start: 0, end: within.length, text: within }] : findNames(within)
    for (const span of kinds.includes('name') ? names : []) {
      const word = index.unknownWordOf(span.text)
      grounding.checked++
      if (word) grounding.unsupported.push({ span, within, nearest: () => index.nearestWord(word) })
    }
    for (const span of kinds.includes('identifier') ? findIdentifiers(within) : []) {
      grounding.checked++
      if (index.hasIdentifier(span.text)) continue
      grounding.unsupported.push({ span, within, nearest: () => index.nearestIdentifier(span.text) })
    }
  }
  return grounding
}
