import type { Case } from '../domain/case.ts'
import type { Json } from '../domain/json.ts'
import { addUsage, type Usage } from '../domain/reply.ts'
import type { CheckedRun, FollowUp, Outcome, Run } from '../domain/run.ts'
import type { Answers } from '../domain/stored-run.ts'
import { builtInMetrics, type Metrics } from '../oracles/claims/metrics.ts'
import type { CheckContext } from '../oracles/oracle.ts'
import { observedByTurn, unobserved } from './case-outcomes.ts'
import { Check, type Unfinished } from './check.ts'
import { outcomeOfFault, outcomeOfThrown, worstOf } from './outcomes.ts'
import { contextOf, type Checking, type Rule } from './rules.ts'
import { turnOf, type View, Views } from './views.ts'

export interface CheckItem {
  case: Case
  run: Run
  /** By relation: the run of its changed request, or why the change could not be made. */
  followUps?: Record<string, { case: Case; run: FollowUp } | { error: string }> | undefined
  answers?: Answers
}

/** A property's checks on one run, and the outcome that it has without any. */
interface Slot {
  rule: Rule
  checks: Check[]
  given?: Outcome
}

interface Subject {
  case: Case
  run: Run
  views: Views
}

const NOT_FOLLOWED_UP = {
  error:
    'The changed request was not run. A relation needs a target that can be called, which a `recorded` one is not.',
}

/** All the checks of one run. */
export class RunChecks {
  readonly item: CheckItem
  readonly views: Views
  readonly slots: Slot[]
  readonly metrics: Metrics
  readonly #job: Checking
  #usage: Usage | undefined

  constructor(item: CheckItem, rules: Rule[], job: Checking) {
    this.item = item
    this.#job = job
    this.views = new Views(item.case, item.run)
    this.metrics = builtInMetrics(item.run)
    const subject = { case: item.case, run: item.run, views: this.views }
    this.slots = rules.map((rule) => {
      const slot: Slot = { rule, checks: [] }
      try {
        if (rule.property.change) this.#planRelation(slot)
        else this.#plan(slot, subject)
      } catch (error) {
        slot.given = outcomeOfThrown(error)
      }
      return slot
    })
  }

  readonly spend = (usage: Usage): void => {
    this.#usage = addUsage(this.#usage, usage)
  }

  #plan(slot: Slot, subject: Subject, original?: Views): void {
    const { property, oracle, needs } = slot.rule
    const { error, retries } = subject.run
    if (error) this.#planFailed(slot, subject, original ? 'The run of the changed request' : 'The run')
    if (property.severity === 'blocking' && retries) this.#planRetries(slot, subject)
    if (error) return
    let views = subject.views.of(turnOf(property, oracle, subject.case))
    if (views.length > 1 && needs.some(([name]) => name === 'output') && views.some(({ silent }) => !silent)) {
      views = views.filter(({ silent }) => !silent)
    }
    for (const view of views) {
      const check = this.#add(slot, subject, view)
      // A change may add or remove turns. Then the original's last is the one to compare with.
      check.original = original && ((view.turn !== undefined && original.turns()[view.turn - 1]) || original.whole)
    }
  }

  #planRelation(slot: Slot): void {
    const { run, followUps = {} } = this.item
    const { id, severity } = slot.rule.property
    if (run.error) {
      if (run.error.kind === 'crash' && severity === 'distributional')
        slot.given = outcomeOfFault('fail', 'The run', run.error)
      return
    }
    const followUp = Object.hasOwn(followUps, id) ? followUps[id]! : NOT_FOLLOWED_UP
    if ('error' in followUp) slot.given = { status: 'error', evidence: followUp.error }
    else this.#plan(slot, { ...followUp, views: new Views(followUp.case, followUp.run) }, this.views)
  }

  #planFailed(slot: Slot, subject: Subject, name: string): void {
    const { property, oracle, cost } = slot.rule
    const { error, turns = [], tool_calls } = subject.run
    if (property.scope === 'case') return
    if (error!.kind === 'crash' && property.severity === 'distributional')
      slot.given = outcomeOfFault('fail', name, error!)
    else if (property.change) slot.given = outcomeOfFault('error', name, error!)
    if (property.severity !== 'blocking' || cost === 'model') return

    const preface = 'Before the run failed:'
    this.#planAnswered(slot, subject, preface)
    const turn = turnOf(property, oracle, subject.case)
    const isPast = typeof turn === 'number' && turn <= turns.length
    if (tool_calls && !isPast && cannotBeMended(slot.rule)) {
      this.#add(slot, subject, subject.views.attempt(tool_calls, false), { preface, finalOnly: true })
    }
  }

  /** What a conversation answered before it failed has been said, whatever came after. */
  #planAnswered(slot: Slot, subject: Subject, preface: string): void {
    const { property, oracle, cost } = slot.rule
    if (!subject.run.turns?.length || property.change || property.scope === 'case' || cost === 'model') return
    const turn = turnOf(property, oracle, subject.case)
    for (const view of subject.views.turns()) {
      const counts = (turn === 'each' || turn === view.turn) && view.observation.output !== undefined
      if (counts) this.#add(slot, subject, view, { preface, finalOnly: false })
    }
  }

  #planRetries(slot: Slot, subject: Subject): void {
    const { case_id, run, seed, retries = [] } = subject.run
    const isForOneTurn = typeof slot.rule.property.turn === 'number' && subject.case.turns !== undefined
    for (const [index, { message, tool_calls, turns }] of retries.entries()) {
      const preface = `In attempt ${index + 1}, which failed and was retried:`
      const attempt: Run = { case_id, run, seed, tool_calls, turns, error: { kind: 'transient', message } }
      this.#planAnswered(slot, { ...subject, run: attempt, views: new Views(subject.case, attempt) }, preface)
      if (tool_calls && !isForOneTurn && cannotBeMended(slot.rule)) {
        this.#add(slot, subject, subject.views.attempt(tool_calls, true), { preface, finalOnly: true })
      }
    }
  }

  #add({ rule, checks }: Slot, subject: Subject, view: View, unfinished?: Unfinished): Check {
    const check = new Check(rule, view, this.context(subject.case, rule.valueAt), this.#job.watch)
    check.unfinished = unfinished
    checks.push(check)
    return check
  }

  context(testCase: Case, valueAt: CheckContext['valueAt']): CheckContext {
    const context = contextOf(this.#job, testCase, valueAt, this.spend)
    context.answers = this.item.answers
    return context
  }

  /** The properties that this run has failed so far. */
  failed(): Rule[] {
    return this.slots.filter((slot) => outcomeOfSlot(slot)?.status === 'fail').map(({ rule }) => rule)
  }

  finish(): CheckedRun {
    const outcomes: Record<string, Outcome> = {}
    const checked: CheckedRun = { ...this.item.run, outcomes, metrics: this.metrics }
    for (const slot of this.slots) {
      const { id, scope } = slot.rule.property
      const outcome = outcomeOfSlot(slot)
      const observed = scope === 'case' ? this.#observed(slot, outcome) : undefined
      if (observed !== undefined) (checked.observed ??= {})[id] = observed
      else if (outcome) outcomes[id] = outcome
    }
    const claims = this.#claims()
    if (claims) checked.claims = claims
    for (const [id, followUp] of Object.entries(this.item.followUps ?? {})) {
      if ('run' in followUp) (checked.follow_ups ??= {})[id] = followUp.run
    }
    if (this.#usage) checked.check_usage = this.#usage
    return checked
  }

  #observed({ rule, checks }: Slot, fault: Outcome | undefined): Json | undefined {
    if (fault) return unobserved(fault)
    const isByTurn = turnOf(rule.property, rule.oracle, this.item.case) === 'each'
    return isByTurn && checks[0]?.view.turn !== undefined ? observedByTurn(checks) : checks[0]?.observed
  }

  /** Those of the last reply. A model may have been asked for some of them as the last turn's. */
  #claims(): Record<string, Json> | undefined {
    const { claims } = this.views.whole.observation
    if (!claims || !this.views.whole.claimErrors) return undefined
    const lastTurn = this.item.run.turns ? this.views.turns().at(-1)?.observation.claims : undefined
    return { ...lastTurn, ...claims }
  }
}

function outcomeOfSlot({ checks, given }: Slot): Outcome | undefined {
  if (checks.length === 1 && !given) return checks[0]!.outcome
  return worstOf([...checks.map(({ outcome }) => outcome), given])
}

/** Whether calls that break the property do so for good, whatever the application would have done next. */
function cannotBeMended({ final, property }: Rule): boolean {
  return final === (property.forbidden ? 'match' : 'mismatch')
}
