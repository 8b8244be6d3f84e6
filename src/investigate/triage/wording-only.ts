import { canonicalJson } from '../../domain/json.ts'
import { factKeys } from '../../facts/same-facts.ts'
import { optionsOf } from '../options-of.ts'
import type { Symptom } from './diagnosis.ts'
import { tellingWords } from './substance.ts'
import type { ComparedReply } from './variants.ts'

/** The oracles that wording alone can fail. A leak, a wrong call or a broken schema is never too strict an assertion. */
const WORDING_ORACLES = /^(?:contains|regex|equals|one_of|expr|custom|judge|pairwise|similar|same|consistent|length)$/
const ALTERNATIVE = /\b(?:or|but|maybe|perhaps|instead|rather)\b|\?/i

/** What a forbidden property finds is there, however it is worded. */
export function canBeTooStrict({ kind, property }: Symptom): boolean {
  return kind === 'failure' && property !== undefined && !property.forbidden && WORDING_ORACLES.test(property.oracle)
}

/** The text that the property looks for, or an empty one. */
export function soughtText({ case: testCase, property }: Symptom): string {
  const value = property && optionsOf(testCase, property).options.value
  return typeof value === 'string' ? value : ''
}

/** Says how it is known that only the wording fails, if it is. */
export function whyWordingOnly(symptom: Symptom, replies: ComparedReply[]): string | undefined {
  if (!canBeTooStrict(symptom)) return undefined
  const failing = replies.filter(({ failed }) => failed)
  const passing = replies.filter(({ failed }) => !failed)
  const sought = soughtText(symptom)
  if (passing.length === 0) {
    return failing.every((reply) => statesOnly(reply, factKeys(sought)))
      ? 'Every reply states the very facts that the property looks for, in other words'
      : undefined
  }
  // If the same text both passes and fails, then something other than its wording decides.
  const isContradicted = failing.some(({ text }) => passing.some((other) => isSameOrSwapped(text, other.text)))
  const isMatched = (reply: ComparedReply): boolean =>
    passing.some((other) => reply.key === other.key || wrapsAnswer(reply, other, sought))
  return !isContradicted && failing.every(isMatched)
    ? 'Passing and failing replies state the same facts and call the same tools'
    : undefined
}

function statesOnly({ substances }: ComparedReply, facts: string[]): boolean {
  const last = substances.at(-1)!
  return facts.length > 0 && last.facts.join() === facts.join() && !last.negated
}

/** "Refunds take 45 days and exchanges 30" holds the same facts as the reverse, and says something else. */
function isSameOrSwapped(text: string, other: string): boolean {
  const shapeOf = (reply: string): string =>
    [reply.replaceAll(/\d+/g, '0'), ...(reply.match(/\d+/g) ?? []).toSorted()].join()
  return text.length === other.length && shapeOf(text) === shapeOf(other)
}

/** "The capital is Paris." against "Paris": the sought words are there, in a sentence that offers no alternative. */
function wrapsAnswer(failing: ComparedReply, passing: ComparedReply, sought: string): boolean {
  const wanted = tellingWords(sought)
  const said = tellingWords(failing.text)
  const apartFromWords = ({ substances }: ComparedReply): string =>
    canonicalJson(substances.map((substance) => ({ ...substance, words: [] })))
  return (
    wanted.length > 0 &&
    wanted.every((word) => said.includes(word)) &&
    !ALTERNATIVE.test(failing.text) &&
    apartFromWords(failing) === apartFromWords(passing)
  )
}
