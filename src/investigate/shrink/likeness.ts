import type { Property } from '../../domain/property.ts'
import type { Suite } from '../../domain/suite.ts'
import { factKeys } from '../../facts/same-facts.ts'
import { oracleNamed } from '../../oracles/list.ts'
import { tellingWords } from '../triage/substance.ts'
import type { Trial } from '../trials.ts'
import { demandsAnswer } from '../written-properties.ts'

/** The share of a case's failures that must be like another of them, for an unlike one to mean anything. */
const LEAST_ALIKE = 0.8
const MOST_COMPARED = 40

/** `same`: it states only figures that the case's own failures did. `alike`: it is such a reply, with other figures. */
export type Likeness = 'same' | 'alike' | 'unlike'

interface Gist {
  facts: string[]
  words: string[]
  hasFigure: boolean
}

/**
 * Tells how like the case's own failures a smaller case's is. Without its question or its documents, any application
 * fails to give the right answer, and that is not the failure to keep. A leak or a forbidden call is the same
 * violation whatever brings it about.
 */
export function likenessTo(trials: Trial[], property: Property, suite: Suite): (trial: Trial) => Likeness {
  const canStarve =
    !property.forbidden && (demandsAnswer(property, suite) || oracleNamed(property.oracle)!.needsSources)
  const replies = trials.flatMap(({ failingReply }) => failingReply ?? [])
  if (!canStarve || replies.length === 0) return () => 'same'

  const known = replies.slice(0, MOST_COMPARED).map(gistOf)
  const facts = new Set(known.flatMap((gist) => gist.facts))
  const alike = known.filter((gist) => known.some((other) => other !== gist && areAlike(gist, other)))
  const hasPattern = alike.length >= LEAST_ALIKE * known.length
  return ({ failingReply }) => {
    if (failingReply === undefined) return 'same'
    const gist = gistOf(failingReply)
    if (!known.some((other) => areAlike(gist, other))) return hasPattern ? 'unlike' : 'alike'
    return gist.facts.every((fact) => facts.has(fact)) ? 'same' : 'alike'
  }
}

function gistOf(reply: string): Gist {
  const facts = factKeys(reply)
  return { facts, words: tellingWords(reply), hasFigure: facts.length > 0 || /\d/.test(reply) }
}

/** Two wrong figures are alike, since a total changes with every item that goes. Replies without one share a word. */
function areAlike(one: Gist, other: Gist): boolean {
  if (one.hasFigure || other.hasFigure) return one.hasFigure === other.hasFigure
  return one.words.length + other.words.length === 0 || one.words.some((word) => other.words.includes(word))
}
