import { isObject, type Json } from '../domain/json.ts'
import type { Outcome } from '../domain/run.ts'
import type { Check } from './check.ts'
import { outcomeOf, outcomeOfThrown, worstOf } from './outcomes.ts'
import type { Rule } from './rules.ts'
import type { Watch } from './watch.ts'

const UNOBSERVED = 'passband_unobserved'
const BY_TURN = 'passband_by_turn'

/** Stands in `observed` for a run that could not give its value, so that the case does not pass without it. */
export function unobserved({ status, evidence = '' }: Outcome): Json {
  return { [UNOBSERVED]: status, evidence }
}

/** Stands in `observed` for a conversation that gave a value on each turn. */
export function observedByTurn(checks: Check[]): Json {
  return { [BY_TURN]: checks.map(({ view, observed = null }) => [view.turn ?? 1, observed]) }
}

function turnsIn(value: Json): [turn: number, value: Json][] | undefined {
  return isObject(value) && Object.hasOwn(value, BY_TURN) ? (value[BY_TURN] as [number, Json][]) : undefined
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

/** A turn is held against the same turn of the other runs. A run of one exchange has only a first turn. */
function outcomeOverTurns(rule: Rule, observed: Json[], watch: Watch): Outcome | undefined {
  if (!observed.some(turnsIn)) return caseOutcome(rule, observed, watch)
  const faults = observed.filter(faultIn)
  const byTurn = new Map<number, Json[]>()
  for (const run of observed.filter((value) => !faultIn(value))) {
    for (const [turn, value] of turnsIn(run) ?? [[1, run]]) {
      if (!byTurn.has(turn)) byTurn.set(turn, [...faults])
      byTurn.get(turn)!.push(value)
    }
  }
  return worstOf(
    [...byTurn].map(([turn, values]) => {
      const outcome = caseOutcome(rule, values, watch)
      return outcome?.status === 'fail' ? { ...outcome, turn } : outcome
    }),
  )
}

/** The outcomes of the properties that look at all runs of a case. One that no run gave a value has none. */
export function caseOutcomes(rules: Rule[], observed: Record<string, Json[]>, watch: Watch): Record<string, Outcome> {
  const outcomes: Record<string, Outcome> = {}
  for (const rule of rules) {
    const { id, scope } = rule.property
    const values = scope === 'case' && Object.hasOwn(observed, id) ? observed[id]! : []
    const outcome = values.length > 0 ? outcomeOverTurns(rule, values, watch) : undefined
    if (outcome) outcomes[id] = outcome
  }
  return outcomes
}
