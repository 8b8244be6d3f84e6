import { code, plural } from '../../domain/text.ts'
import { factKeys } from '../../facts/same-facts.ts'
import type { Redactor } from '../../redaction/redactor.ts'
import type { Experiment, Symptom, Variant } from './diagnosis.ts'
import { type ComparedReply, repliesOf, variantsOf } from './variants.ts'
import { canBeTooStrict, soughtText, whyWordingOnly } from './wording-only.ts'

const NAME = 'passing and failing replies'

/** Do the failing replies differ from the passing ones in substance, or only in wording? */
export function compareReplies(
  symptom: Symptom,
  redactor: Redactor,
): { experiments: Experiment[]; variants: Variant[] } {
  const seeksFact = factKeys(soughtText(symptom)).length > 0
  const replies = repliesOf(symptom, seeksFact)
  const variants = variantsOf(replies, redactor)
  const result = `${plural(replies.length, 'run')} gave ${plural(variants.length, 'variant')} in substance.`
  const tooStrict = whyWordingOnly(symptom, replies)
  const found = tooStrict ? oracleFinding(symptom, tooStrict) : productFinding(symptom, variants)
  const doubt = tooStrict ? doubtOfOracle(seeksFact) : doubtOfProduct(symptom, replies)
  const notMade = doubt ? [{ name: 'comparing meaning', made: false, result: doubt }] : []
  return { experiments: [...notMade, { name: NAME, made: true, result, found }], variants }
}

function doubtOfOracle(seeksFact: boolean): string | undefined {
  if (seeksFact) return undefined
  return 'The property names no quantity or date. If a failing reply means something else than a passing one, the cause is `product`.'
}

function doubtOfProduct(symptom: Symptom, replies: ComparedReply[]): string | undefined {
  const isFactless = replies.every(({ substances }) => substances.every(({ facts }) => facts.length === 0))
  if (!isFactless || symptom.passing.length === 0 || !canBeTooStrict(symptom)) return undefined
  return 'The replies state no quantity or date, so their words were compared. If the variants mean the same, the cause is `oracle`.'
}

function oracleFinding({ property }: Symptom, known: string): Experiment['found'] {
  return {
    cause: 'oracle',
    summary: `${known}, so ${code(property!.id)} is too strict.`,
    next_step:
      property!.oracle === 'length'
        ? 'Widen the limit or, if the length does matter, state it in the prompt.'
        : 'Assert the fact, and not its wording: `states` reads a quantity in any form, and `judge` or `similar` read meaning.',
  }
}

function productFinding({ kind, property, passing }: Symptom, variants: Variant[]): Experiment['found'] {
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
    summary: variants.every(({ failed, runs }) => failed === 0 || failed === runs)
      ? 'Passing and failing replies differ in substance, so the prompt is ambiguous or the behaviour is wrong.'
      : `Some passing and failing replies state the same facts and call the same tools, and differ in what ${code(property!.id)} checks.`,
    next_step:
      'Leave the property as it is, and tell the model what the failing variants get wrong. `passband shrink` finds the trigger.',
  }
}
