import type { Case } from '../../domain/case.ts'
import { canonicalJson } from '../../domain/json.ts'
import type { Property } from '../../domain/property.ts'
import type { CheckedRun, Run } from '../../domain/run.ts'
import { clip, code, plural } from '../../domain/text.ts'
import { factKeys } from '../../facts/same-facts.ts'
import type { Redactor } from '../../redaction/redactor.ts'
import { optionsOf } from '../options-of.ts'
import { own } from '../verdicts.ts'
import type { Experiment, Symptom, Variant } from './diagnosis.ts'
import { outputText, type Substance, substanceOf } from './substance.ts'
import { faultIn } from './symptoms.ts'

const NAME = 'passing and failing replies'
/** The oracles that wording alone can fail. A leak, a wrong call or a broken schema is never too strict an assertion. */
const WORDING_ORACLES = /^(?:contains|regex|equals|one_of|expr|custom|judge|pairwise|similar|same|consistent|length)$/

interface Reply {
  failed: boolean
  text: string
  /** Of the run, and for a relation of its follow-up too. */
  substances: Substance[]
  fault?: string
  /** Equal for replies of the same substance. */
  key: string
}

/** Do the failing replies differ from the passing ones in substance, or only in wording? */
export function compareReplies(
  symptom: Symptom,
  redactor: Redactor,
): { experiments: Experiment[]; variants: Variant[] } {
  const replies = repliesOf(symptom)
  const variants = variantsOf(replies, redactor)
  const result = `${plural(replies.length, 'run')} gave ${plural(variants.length, 'variant')} in substance.`
  const tooStrict = isWordingOnly(symptom, replies)
  const found = tooStrict ? oracleFinding(symptom, tooStrict) : productFinding(symptom)
  const experiments: Experiment[] = [{ name: NAME, made: true, result, found }]
  const isFactless = replies.every(
    ({ substances, fault }) => fault ?? substances.every(({ facts }) => facts.length === 0),
  )
  if (!tooStrict && isFactless && symptom.passing.length > 0 && canBeTooStrict(symptom)) {
    const reason =
      'The replies state no quantity or date, so their words were compared. If the variants mean the same, the cause is `oracle`.'
    experiments.unshift({ name: 'comparing facts', made: false, result: reason })
  }
  return { experiments, variants }
}

function repliesOf({ case: testCase, property, failing, passing }: Symptom): Reply[] {
  const parts = (run: CheckedRun): Run[] => [run, (property && own(run.follow_ups, property.id)) ?? []].flat()
  const all = [...failing, ...passing].map((run, index) => ({
    failed: index < failing.length,
    text: parts(run).map(outputText).join(' → '),
    substances: parts(run).map((part) => substanceOf(part, property)),
    fault: property ? undefined : faultIn(run)?.message,
  }))
  // A reply too short to tell its language is taken to be in the usual one.
  const languages = all.flatMap(({ substances }) => substances[0]?.language ?? [])
  const usual = commonest(languages)
  return all.map((reply) => {
    for (const substance of reply.substances) {
      if (substance.language === usual || testCase.allowed_variation.includes('language')) delete substance.language
    }
    return { ...reply, key: reply.fault?.replaceAll(/\d+/g, '0') ?? canonicalJson(reply.substances) }
  })
}

function commonest(values: string[]): string | undefined {
  const count = (value: string): number => values.filter((other) => other === value).length
  return [...new Set(values)].toSorted((a, b) => count(b) - count(a))[0]
}

function variantsOf(replies: Reply[], redactor: Redactor): Variant[] {
  const variants = new Map<string, Variant>()
  for (const { key, failed, text, substances, fault } of replies) {
    const variant = variants.get(key) ?? {
      runs: 0,
      failed: 0,
      substance: fault ? 'ends in error' : clip(redactor.text(substances.map(inWords).join(' → ')), 300),
      example: clip(redactor.text(fault ?? text), 300),
    }
    variants.set(key, { ...variant, runs: variant.runs + 1, failed: variant.failed + Number(failed) })
  }
  return [...variants.values()].toSorted((a, b) => b.runs - a.runs)
}

/** A fact's key has its unit of time in the singular. */
function readable(fact: string): string {
  return fact.replace(/([\d.]+) (minute|day|month)$/, (key, count: string) => (count === '1' ? key : `${key}s`))
}

function inWords({ facts, tools, negated, language }: Substance): string {
  return [
    facts.length > 0 ? `states ${facts.map(readable).join(', ')}` : 'states no fact',
    ...(negated ? ['with a negation'] : []),
    ...(language ? [`in ${language}`] : []),
    ...(tools.length > 0 ? [`calls ${tools.join(', ')}`] : []),
  ].join('; ')
}

/** What a forbidden property finds is there, however it is worded. */
function canBeTooStrict({ kind, property }: Symptom): boolean {
  return kind === 'failure' && property !== undefined && !property.forbidden && WORDING_ORACLES.test(property.oracle)
}

/** Says how it is known that only the wording fails, if it is. */
function isWordingOnly(symptom: Symptom, replies: Reply[]): string | undefined {
  if (!canBeTooStrict(symptom)) return undefined
  const [failing, passing] = [replies.filter(({ failed }) => failed), replies.filter(({ failed }) => !failed)]
  if (passing.length === 0) {
    const sought = factsSought(symptom.case, symptom.property!).join()
    const statesIt = ({ substances }: Reply): boolean =>
      substances.at(-1)!.facts.join() === sought && !substances.at(-1)!.negated
    return sought && failing.every(statesIt)
      ? 'Every reply states the very facts that the property looks for, in other words'
      : undefined
  }
  const [keys, texts] = [new Set(passing.map(({ key }) => key)), new Set(passing.map(({ text }) => text))]
  // If the same text both passes and fails, then something other than its wording decides.
  const alike = failing.every(({ key, text }) => keys.has(key) && !texts.has(text))
  return alike ? 'Passing and failing replies state the same facts and call the same tools' : undefined
}

function factsSought(testCase: Case, property: Property): string[] {
  const { value } = optionsOf(testCase, property).options
  return typeof value === 'string' ? factKeys(value) : []
}

function oracleFinding({ property }: Symptom, known: string): Experiment['found'] {
  return {
    cause: 'oracle',
    summary: `${known}, so ${code(property!.id)} is too strict.`,
    next_step:
      'Assert the fact, and not its wording: `states` reads a quantity in any form, and `judge` or `similar` read meaning.',
  }
}

function productFinding({ kind, property, passing }: Symptom): Experiment['found'] {
  const cause = 'product'
  if (kind === 'crash') {
    const summary = `The application crashes in ${passing.length > 0 ? 'some runs' : 'every run'}.`
    return {
      cause,
      summary,
      next_step: 'Mend the error that the variants show. `passband run` with this seed gives its traceback.',
    }
  }
  if (kind === 'unchecked') {
    const summary = `Some replies lack what ${code(property!.id)} needs in order to be checked.`
    return { cause, summary, next_step: 'Have the target return that evidence in every run, even when it is empty.' }
  }
  if (passing.length === 0) {
    const summary = `${code(property!.id)} fails in every run, so the case is not unstable: the behaviour is wrong, or the property is.`
    return { cause, summary, next_step: '`passband shrink` finds the smallest input that shows it.' }
  }
  return {
    cause,
    summary: 'Passing and failing replies differ in substance, so the prompt is ambiguous or the behaviour is wrong.',
    next_step:
      'Leave the property as it is, and tell the model what the failing variants get wrong. `passband shrink` finds the trigger.',
  }
}
