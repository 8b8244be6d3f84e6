import { type Json, jsonText } from '../domain/json.ts'
import type { Observation } from '../domain/observation.ts'
import { isInvariant } from '../domain/property.ts'
import type { Outcome } from '../domain/run.ts'
import { ExpressionError } from '../expressions/expression-error.ts'
import { withCells } from '../expressions/same-value.ts'
import { CASE_NAMES } from '../oracles/names.ts'
import { type CheckContext, CheckError, type Found, NotYetError } from '../oracles/oracle.ts'
import { argumentsOf } from '../oracles/tools/arguments.ts'
import { type Claims, requireClaims } from './claims.ts'
import { requireEvidence } from './needs.ts'
import { outcomeOf, outcomeOfThrown, PASS } from './outcomes.ts'
import { optionsFor, type Rule } from './rules.ts'
import { runLimited, type Task } from './time-limit.ts'
import { type View, withOriginal } from './views.ts'
import type { Watch } from './watch.ts'

/** Why only a violation counts, where the run that is checked did not end well. */
export interface Unfinished {
  /** Starts the evidence, such as "Before the run crashed:". */
  preface: string
  /** Whether only a finding that no later call could have mended counts. */
  finalOnly: boolean
}

/** One rule on one view of a run. */
export class Check implements Task {
  readonly rule: Rule
  readonly view: View
  readonly #context: CheckContext
  readonly #watch: Watch
  original: View | undefined
  unfinished: Unfinished | undefined
  /** Absent until it is checked, and if it was skipped or does not count. */
  outcome: Outcome | undefined
  /** For an oracle that looks at all runs: what this run gives it. */
  observed: Json | undefined
  /** Set if the check goes on after `run` has returned. It never rejects. */
  pending: Promise<void> | undefined

  constructor(rule: Rule, view: View, context: CheckContext, watch: Watch) {
    this.rule = rule
    this.view = view
    this.#context = context
    this.#watch = watch
  }

  async askClaims(claims: Claims): Promise<void> {
    const views = this.original ? [this.view, this.original] : [this.view]
    await Promise.all(views.map((view) => claims.ask(view, this.rule.modelClaims, this.#context)))
  }

  run(): void {
    try {
      const { rule, view, original } = this
      if (rule.broken) throw rule.broken
      const observation = original ? withOriginal(view.observation, original.observation) : view.observation
      requireEvidence(observation, rule.needs)
      const unknown = observation.tool_calls?.find((call) => call.arguments_unknown)
      if (unknown && /\.arguments\b/.test(jsonText(rule.property.options))) argumentsOf(unknown)
      requireClaims(view, rule.claims)
      if (original) requireClaims(original, rule.claims)
      rule.patience.begin()
      if (rule.options === undefined) this.#fillAndApply(observation)
      else this.#apply(observation, rule.options)
    } catch (error) {
      this.#end(outcomeOfThrown(error))
    }
  }

  get limitMs(): number {
    return this.rule.patience.limitMs
  }

  timedOut(): void {
    this.#end(outcomeOfThrown(this.rule.patience.timedOut()))
  }

  #fillAndApply(observation: Observation): void {
    const { oracle, property } = this.rule
    let options: unknown
    try {
      options = optionsFor(oracle, property, observation)
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error
      const evidence = `The template ${error.message}`
      if ([...error.names].every((name) => CASE_NAMES.includes(name))) throw new CheckError(evidence)
      if (!error.missing) throw error
      return this.#found({ matches: false, evidence })
    }
    if (oracle.names) this.#watch.names(property.id, oracle.names(options))
    if (!oracle.prepare) return this.#apply(observation, options)
    this.#await(oracle.prepare(options, this.#context), () => {
      this.pending = undefined
      runLimited([{ run: () => this.#apply(observation, options), timedOut: () => this.timedOut() }])
      return this.pending
    })
  }

  #apply(observation: Observation, options: unknown): void {
    const { oracle, property } = this.rule
    if (property.scope === 'case') {
      const value = oracle.allRuns!.observe(observation, options, this.#context)
      if (value instanceof Promise) this.#await(value, (settled) => void (this.observed = settled))
      else this.observed = value
      return
    }
    const found = withCells(this.#context.case.is_row === true, () =>
      oracle.check!(observation, options, this.#context),
    )
    if (found instanceof Promise) this.#await(found, (settled) => this.#found(settled))
    else this.#found(found)
  }

  #await<Value>(work: Promise<Value>, then: (value: Value) => void | Promise<void>): void {
    this.pending = work.then(then).catch((error: unknown) => this.#thrown(error))
  }

  #thrown(error: unknown): void {
    const { id, severity } = this.rule.property
    if (error instanceof NotYetError && severity === 'distributional') this.#watch.skipped(id, error.message)
    else this.#end(outcomeOfThrown(error))
  }

  #found(found: Found): void {
    const { property, oracle, oracleCost } = this.rule
    if ('bounded' in found && found.bounded && !property.forbidden) this.#watch.bounded(property.id, found.bounded)
    if ('caveat' in found && found.caveat && !property.forbidden) this.#watch.caveat(property.id, found.caveat)
    if ('asked' in found && found.asked && isInvariant(property))
      this.#watch.judged(property.id, found.asked, found.matches)
    this.#end(outcomeOf(found, property.forbidden, oracleCost === 'model' || oracle.models !== undefined), true)
  }

  #end(outcome: Outcome, isFinding = false): void {
    const { unfinished, view } = this
    if (unfinished) {
      if (outcome.status !== 'fail' || (unfinished.finalOnly && !isFinding)) return
      this.outcome = { ...outcome, evidence: `${unfinished.preface} ${outcome.evidence}` }
    } else this.outcome = outcome
    if (view.turn !== undefined && outcome !== PASS) this.outcome = { ...this.outcome, turn: view.turn }
  }
}
