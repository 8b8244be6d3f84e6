import { openChecker, type Checker } from '../checking/checker.ts'
import type { CheckItem } from '../checking/run-checks.ts'
import type { Case } from '../domain/case.ts'
import type { Reason } from '../domain/decision.ts'
import type { Host } from '../domain/host.ts'
import type { Notice } from '../domain/notice.ts'
import type { CheckedRun } from '../domain/run.ts'
import type { Suite } from '../domain/suite.ts'
import { isRecorded } from '../gate/planned-runs.ts'
import { metricSpec, modelOfClaim } from '../oracles/claims/schema.ts'
import type { Redactor } from '../redaction/redactor.ts'
import { requireModelVariables } from '../suite/variables/model-variables.ts'
import type { Runner } from '../targets/runner.ts'
import type { Tape } from '../world/replay/tape.ts'
import type { Meter } from './budget.ts'
import { createCheckQueue, type CheckQueue } from './check-queue.ts'
import { followUpsOf } from './follow-ups.ts'
import { lateCallReasons, lateCallWarnings } from './late-calls.ts'
import { createLedger, type Ledger } from './ledger.ts'
import { madeFrom, type Made, type Memory } from './memory.ts'
import type { PlannedRun } from './plan.ts'
import { lackingKey, openAvailableRunner } from './secretless.ts'

/** What all the sides of a job share. `suite` is today's, whose properties check every run. */
export interface Sampling {
  suite: Suite
  host: Host
  redactor: Redactor
  meter: Meter
  /** The job gets no secrets, as on a fork: a case that needs one is unavailable, and no mistake of the user's. */
  withoutSecrets?: boolean
  /** Once it aborts, the runs in flight are given up, and the side ends as it does when the budget has. */
  wrapUp?: AbortSignal
}

/** A checkout with its settings. */
export interface Application {
  suite: Suite
  host: Host
  /** One of today's cases, as this application is run on it. */
  caseOf(testCase: Case): Case
}

export interface SideSpec {
  name: string
  cases: Case[]
  /** Default: the job's own. */
  application?: Application
  memory?: Memory
  /** Writes the cases' recordings. */
  record?: boolean
  /** Gets each run that is tallied, redacted. */
  log?: (run: CheckedRun, testCase: Case) => void
  blocksAlready?: (testCase: Case, propertyId: string) => boolean
  baselineOutput?: (testCase: Case) => string | undefined
}

export interface Batch {
  /** What the progress line calls these runs, and how many there are. Without it no progress is shown. */
  stage?: { name: string; planned: number }
  /** Takes the runs as the checks saw them, in any order, instead of the ledger. Redact what is stored or shown. */
  onRun?: (testCase: Case, run: CheckedRun) => void
  /** Asked before each run. False ends the batch. */
  allows?: (testCase: Case) => boolean
}

/** A name, and where its runs come from. It starts its targets and oracles when they are first needed. */
export class Side {
  readonly name: string
  readonly cases: Case[]
  readonly ledger: Ledger
  readonly #spec: SideSpec
  readonly #job: Sampling
  readonly #rested: Runner[] = []
  #runner: Promise<Runner> | undefined
  #checker: Promise<Checker> | undefined
  #available: Case[]

  constructor(spec: SideSpec, job: Sampling) {
    this.name = spec.name
    this.cases = this.#available = spec.cases
    this.ledger = createLedger(spec.cases, job.redactor, spec.log)
    this.#spec = spec
    this.#job = job
  }

  /** Whether it cannot be up beside another side, because the two would share a port or a database. */
  get exclusive(): boolean {
    const { suite } = this.#spec.application ?? this.#job
    return suite.setup !== undefined || this.cases.some(({ target }) => target.kind === 'http')
  }

  /** Throws a `UsageError` for what is missing, before any run. */
  async open(): Promise<void> {
    const { suite, host, withoutSecrets } = this.#job
    if (!withoutSecrets) requireModelVariables(suite, scoringModels(suite), host)
    await this.#openRunner()
    await this.#openChecker()
  }

  /** Makes and checks runs. A case may be a changed copy of one of its own. Returns false if it was stopped early. */
  async make(plan: Iterable<PlannedRun>, batch: Batch = {}): Promise<boolean> {
    const { host, meter } = this.#job
    const { memory } = this.#spec
    const remaining = plan[Symbol.iterator]()
    let admitted = true
    return this.#checked(batch, async (queue, checker, take) => {
      const runner = await this.#openRunner()
      const work = async (): Promise<void> => {
        for (let next = remaining.next(); !next.done && admitted; next = remaining.next()) {
          host.signal.throwIfAborted()
          const planned = next.value
          const finished = memory?.finished(planned.case, planned.run)
          if (finished && !finished.unchecked) take({ ...planned, run: finished.run, stored: finished }, finished.run)
          else if (batch.allows?.(planned.case) === false) admitted = false
          else if (meter.admit && !(await Promise.race([meter.admit(planned.case), queue.failed]))) admitted = false
          else {
            const made = finished ? madeFrom(planned.case, finished) : await this.#run(planned, runner)
            if (checker.asksModels(planned.case)) memory?.keepUnchecked(made)
            await queue.add(made)
          }
        }
      }
      await Promise.all(Array.from({ length: runner.concurrency }, work))
      return admitted
    })
  }

  /** Checks runs that exist already. Only their checks count towards the budget. */
  check(runs: AsyncIterable<Made> | Iterable<Made>, batch: Batch = {}): Promise<boolean> {
    const { host, meter } = this.#job
    const work = async (queue: CheckQueue<Made>): Promise<boolean> => {
      for await (const made of runs) {
        host.signal.throwIfAborted()
        if (meter.admit && !(await Promise.race([meter.admit(), queue.failed]))) return false
        await queue.add(made)
      }
      return true
    }
    return this.#checked(batch, work, false)
  }

  /** Checks all the runs of those cases whose target is `recorded`. */
  async checkRecorded(batch: Batch = {}, cases = this.cases): Promise<boolean> {
    const byId = new Map(cases.filter(isRecorded).map((testCase) => [testCase.id, testCase]))
    if (byId.size === 0) return true
    const { memory, application } = this.#spec
    const runner = await this.#openRunner()
    async function* runs(): AsyncGenerator<Made> {
      for await (const run of runner.recorded([...byId.values()].map((one) => application?.caseOf(one) ?? one))) {
        const testCase = byId.get(run.case_id)
        if (testCase) yield memory?.existing(testCase, run) ?? { case: testCase, run }
      }
    }
    return this.check(runs(), batch)
  }

  /** Checks the properties that look at all runs of a case. Call it after the last run. */
  async checkCases(): Promise<void> {
    if (this.#checker) this.ledger.checkCases(await this.#checker)
  }

  /** Its oracles, for runs that belong to no tally. */
  checker(): Promise<Checker> {
    return this.#openChecker()
  }

  /** Stops its targets. They start again if it is asked for more runs. */
  async rest(): Promise<void> {
    const runner = await this.#runner?.catch(() => undefined)
    this.#runner = undefined
    if (runner) this.#rested.push(runner)
    await runner?.close()
  }

  async close(): Promise<void> {
    const checker = await this.#checker?.catch(() => undefined)
    await Promise.all([this.rest(), checker?.close()])
  }

  /** What its targets and oracles have to tell. Ask after `close`. */
  async findings(): Promise<(Notice | Reason)[]> {
    const checker = await this.#checker?.catch(() => undefined)
    const ofRunner = (runner: Runner): (Notice | Reason)[] => [
      ...runner.warnings(),
      ...lateCallWarnings(runner.lateCalls),
      ...(checker ? lateCallReasons(runner.lateCalls, this.#available, checker) : []),
    ]
    return [...this.#rested.flatMap(ofRunner), ...(checker?.warnings() ?? [])]
  }

  #run({ case: testCase, run: number, seed: ownSeed }: PlannedRun, runner: Runner): Promise<Made> {
    const { application, memory } = this.#spec
    const given = application?.caseOf(testCase) ?? testCase
    const make = async (tape: Tape | undefined, seed: number): Promise<CheckItem> => {
      const run = await runner.run({ case: given, run: number, seed, tape })
      return { case: testCase, run, followUps: await followUpsOf(given, run, runner, this.#job.suite, tape) }
    }
    return memory ? memory.play(testCase, number, ownSeed, make) : make(undefined, ownSeed)
  }

  /** Does the work that adds runs to a queue, and waits for their checks. */
  async #checked(
    { stage, onRun }: Batch,
    work: (queue: CheckQueue<Made>, checker: Checker, take: (made: Made, run: CheckedRun) => void) => Promise<boolean>,
    areMadeHere = true,
  ): Promise<boolean> {
    const { host, meter, wrapUp } = this.#job
    let done = 0
    const progress = (): void =>
      stage && host.progress({ stage: stage.name, done, planned: Math.max(done, stage.planned) })
    const take = (made: Made, run: CheckedRun): CheckedRun => {
      done++
      progress()
      if (!onRun) return this.ledger.add(made.case, run, made.stored)
      onRun(made.case, run)
      return run
    }
    progress()
    try {
      const checker = await this.#openChecker()
      const queue = createCheckQueue<Made>(checker, (made, checked) => {
        const run = made.answers?.lackedKey ? lackingKey(checked) : checked
        meter.settle(run, areMadeHere)
        const redacted = take(made, run)
        if (!onRun) this.#spec.memory?.keep(made, redacted, redacted !== run)
      })
      return await queue.drainAfter(work(queue, checker, take))
    } catch (error) {
      if (host.signal.aborted || !wrapUp?.aborted) throw error
      return false
    }
  }

  #openRunner(): Promise<Runner> {
    const { application, record } = this.#spec
    const { suite, host } = application ?? this.#job
    const { redactor, withoutSecrets } = this.#job
    const cases = application ? this.cases.map((testCase) => application.caseOf(testCase)) : this.cases
    this.#runner ??= openAvailableRunner(suite, cases, this.#untilWrapUp(host), {
      redactor,
      record,
      withoutSecrets,
    }).then(({ runner, available }) => {
      const ids = new Set(available.map(({ id }) => id))
      this.#available = this.cases.filter(({ id }) => ids.has(id))
      return runner
    })
    return this.#runner
  }

  #openChecker(): Promise<Checker> {
    const { suite, host, redactor } = this.#job
    const { blocksAlready, baselineOutput } = this.#spec
    const options = { redactor, blocksAlready, baselineOutput }
    return (this.#checker ??= openChecker(suite, this.#available, this.#untilWrapUp(host), options))
  }

  #untilWrapUp(host: Host): Host {
    const { wrapUp } = this.#job
    return wrapUp ? { ...host, signal: AbortSignal.any([host.signal, wrapUp]) } : host
  }
}

/** No case needs these, so the cases' missing variables do not cover them. */
function scoringModels({ metrics }: Suite): string[] {
  return [...new Set(Object.values(metrics).flatMap((metric) => modelOfClaim(metricSpec(metric)) ?? []))]
}
