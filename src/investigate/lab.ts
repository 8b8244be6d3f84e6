import type { Checker } from '../checking/checker.ts'
import type { CheckItem } from '../checking/run-checks.ts'
import { randomSeed } from '../commands/job/prepare.ts'
import type { Case } from '../domain/case.ts'
import { deriveSeed } from '../domain/hash.ts'
import type { Host } from '../domain/host.ts'
import type { Usage } from '../domain/reply.ts'
import type { CheckedRun } from '../domain/run.ts'
import type { Suite } from '../domain/suite.ts'
import { createRedactor, type Redactor } from '../redaction/redactor.ts'
import { type BudgetEnd, createMeter, type Meter } from '../sampling/budget.ts'
import { type PlannedRun, plannedRun } from '../sampling/plan.ts'
import { Side } from '../sampling/side.ts'
import { addSpent, fromUsage, NOTHING_SPENT, type Spent, spentOn } from '../sampling/spend.ts'

/** Why an investigation ended before it was done. */
export type Stop = 'interrupted' | BudgetEnd

export interface LabOptions {
  /** Default: random. */
  seed?: number
  /** The most runs. The suite's budget in dollars and minutes holds too. */
  budgetRuns: number
}

/** What an investigation took. */
export interface Effort extends Spent {
  seed: number
  runs: number
  stopped?: Stop
}

/**
 * Where experiments are run. Nothing here rejects when the job is interrupted or the budget ends: it returns the runs
 * that were made, and sets `stopped`, so that the best result so far can still be written.
 */
export class Lab {
  readonly suite: Suite
  readonly host: Host
  /** Set by `withTargetsOf`. */
  checker!: Checker
  readonly redactor: Redactor
  readonly seed: number
  /** What the progress line calls the runs. */
  stage = 'runs'
  /** Sees every run, and may forbid further runs of a case. */
  guard?: { allows(testCase: Case): boolean; see(testCase: Case, run: CheckedRun): void }
  readonly #budgetRuns: number
  readonly #meter: Meter
  readonly #series = new WeakMap<Case, { seed: number; made: number }>()
  #side!: Side
  #seriesBegun = 0
  #runs = 0
  #spent = NOTHING_SPENT
  #gaveUp = false

  constructor(parts: Pick<Lab, 'suite' | 'host' | 'redactor'>, options: LabOptions) {
    this.suite = parts.suite
    this.host = parts.host
    this.redactor = parts.redactor
    this.seed = options.seed ?? randomSeed()
    this.#budgetRuns = options.budgetRuns
    this.#meter = createMeter({ ...this.suite.budget, runs: options.budgetRuns }, this.host)
  }

  /** Whether no further run can be made. */
  get stopped(): Stop | undefined {
    return this.host.signal.aborted ? 'interrupted' : this.#meter.ended()
  }

  get runsLeft(): number {
    return this.#budgetRuns - this.#runs
  }

  get effort(): Effort {
    const stopped = this.stopped ?? (this.#gaveUp ? 'runs' : undefined)
    return { seed: this.seed, runs: this.#runs, ...this.#spent, stopped }
  }

  /** Notes that work was left undone to save runs for a later step. */
  giveUp(): void {
    this.#gaveUp = true
  }

  /** The next runs of a case. The first case gets the seeds that `passband run` would give it, and each other its own. */
  plan(testCase: Case, count: number): PlannedRun[] {
    const begun = this.#seriesBegun
    const series = this.#series.get(testCase) ?? { seed: begun ? deriveSeed(this.seed, begun) : this.seed, made: 0 }
    if (!this.#series.has(testCase)) this.#seriesBegun++
    this.#series.set(testCase, series)
    return Array.from({ length: count }, () => plannedRun(testCase, ++series.made, series.seed))
  }

  run(testCase: Case, count: number): Promise<CheckedRun[]> {
    return this.runPlan(this.plan(testCase, count))
  }

  async runPlan(plan: PlannedRun[]): Promise<CheckedRun[]> {
    const runs: CheckedRun[] = []
    const onRun = (testCase: Case, run: CheckedRun): void => {
      runs.push(run)
      this.guard?.see(testCase, run)
      this.#spent = addSpent(this.#spent, spentOn(run))
      this.host.progress({ stage: `${this.stage}, within the budget`, done: ++this.#runs, planned: this.#budgetRuns })
    }
    const allows = (testCase: Case): boolean => this.guard?.allows(testCase) ?? true
    await this.#unlessStopped(() => this.#side.make(plan, { onRun, allows }))
    return runs.toSorted((a, b) => a.run - b.run)
  }

  /** All the lines of a case with a `recorded` target. */
  async recorded(testCase: Case): Promise<CheckedRun[]> {
    const runs: CheckedRun[] = []
    const onRun = (_: Case, run: CheckedRun): void => {
      runs.push(run)
      this.#count(run.check_usage)
    }
    await this.#unlessStopped(() => this.#side.checkRecorded({ onRun }, [testCase]))
    return runs.toSorted((a, b) => a.run - b.run)
  }

  /** Checks runs that exist already, which costs no runs. */
  async check(items: CheckItem[]): Promise<CheckedRun[]> {
    if (this.stopped && this.stopped !== 'runs') return []
    const checked = await this.checker.check(items).catch((error: unknown) => this.#unlessInterrupted(error))
    for (const run of checked ?? []) this.spend(run.check_usage)
    return checked ?? []
  }

  /** Counts a model call that was no run. */
  spend(usage: Usage | undefined): void {
    if (usage) this.#meter.spend(usage)
    this.#count(usage)
  }

  /** Starts the targets and oracles of these cases, for as long as `use` takes. The budget goes on. */
  async withTargetsOf<Value>(cases: Case[], use: () => Promise<Value>): Promise<Value> {
    const earlier = { side: this.#side as Side | undefined, checker: this.checker }
    if (earlier.side && this.stopped) return use()
    // The suite's own metrics may ask a model, and no experiment reads them.
    const sampling = { suite: { ...this.suite, metrics: {} }, host: this.host, redactor: this.redactor }
    const side = new Side({ name: 'lab', cases }, { ...sampling, meter: this.#meter })
    try {
      try {
        await side.open()
        this.checker = await side.checker()
        this.#side = side
      } catch (error) {
        if (!earlier.side || !this.host.signal.aborted) throw error
      }
      return await use()
    } finally {
      this.#side = earlier.side ?? side
      this.checker = earlier.checker
      await side.close()
    }
  }

  #count(usage: Usage | undefined): void {
    if (usage) this.#spent = addSpent(this.#spent, fromUsage(0, usage))
  }

  async #unlessStopped(work: () => Promise<unknown>): Promise<void> {
    if (!this.stopped) await work().catch((error: unknown) => this.#unlessInterrupted(error))
  }

  #unlessInterrupted(error: unknown): undefined {
    if (!this.host.signal.aborted) throw error
    return undefined
  }
}

/** The runs that a command may make: what the flag says, or else its own default within the suite's budget. */
export function budgetRunsOf(suite: Suite, flag: number | undefined, usual: number): number {
  return flag ?? Math.min(usual, suite.budget.runs ?? usual)
}

/** Starts the targets and oracles of these cases, for as long as `use` takes. */
export async function withLab<Value>(
  { suite, cases, host }: { suite: Suite; cases: Case[]; host: Host },
  options: LabOptions,
  use: (lab: Lab) => Promise<Value>,
): Promise<Value> {
  const lab = new Lab({ suite, host, redactor: await createRedactor(suite) }, options)
  return lab.withTargetsOf(cases, () => use(lab))
}
