import { isObject, type Json } from '../../domain/json.ts'
import type { Outcome } from '../../domain/run.ts'
import { outcomeOf, outcomeOfThrown, worstOf } from './outcomes.ts'
import type { Rule } from './rules.ts'
import type { Watch } from './watch.ts'

const UNOBSERVED = 'passband_unobserved'

/** Stands in `observed` for a run that could not give its value, so that the case does not pass without it. */
export function unobserved({ status, evidence = '' }: Outcome): Json {
  return { [UNOBSERVED]: status, evidence }
}

function faultIn(value: Json): Outcome | undefined {
  if (!isObject(value) || !Object.hasOwn(value, UNOBSERVED)) return undefined
  return { status: value[UNOBSERVED] === 'fail' ? 'fail' : 'error', evidence: value.evidence as string }
}

function caseOutcome({ oracle, options, property, broken }: Rule, observed: Json[], watch: Watch): Outcome | undefined {
  if (broken) return outcomeOfThrown(broken)
  const faults = observed.map(faultIn)
  const values = observed.filter((_, index) => !faults[index])
  // The runs that agree say nothing of those that are missing; those that differ do so whatever the rest holds.
  const canTell = values.length === observed.length || (values.length > 1 && !property.forbidden)
  try {
    const found = canTell ? oracle.allRuns!.check(values, options) : undefined
    if (found?.caveat && !property.forbidden) watch.caveat(property.id, found.caveat)
    return worstOf([found && outcomeOf(found, property.forbidden, false), ...faults])
  } catch (error) {
    return outcomeOfThrown(error)
  }
}

/** The outcomes of the properties that look at all runs of a case. One that no run gave a value has none. */
export function caseOutcomes(rules: Rule[], observed: Record<string, Json[]>, watch: Watch): Record<string, Outcome> {
  const outcomes: Record<string, Outcome> = {}
  for (const rule of rules) {
    const { id, scope } = rule.property
    const values = scope === 'case' && Object.hasOwn(observed, id) ? observed[id]! : []
    const outcome = values.length > 0 ? caseOutcome(rule, values, watch) : undefined
    if (outcome) outcomes[id] = outcome
  }
  return outcomes
}
