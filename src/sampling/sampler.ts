import type { Case } from '../domain/case.ts'
import type { Reason } from '../domain/decision.ts'
import { deriveSeed } from '../domain/hash.ts'
import type { Host } from '../domain/host.ts'
import type { Json } from '../domain/json.ts'
import type { Notice } from '../domain/notice.ts'
import type { CheckedRun, Outcome, Run } from '../domain/run.ts'
import type { Suite } from '../domain/suite.ts'
import { metricSpec, modelOfClaim } from '../oracles/claims/schema.ts'
import type { Redactor } from '../redaction/redactor.ts'
import { requireModelVariables } from '../suite/variables/model-variables.ts'
import { createCheckQueue, type CheckItem, type OnChecked } from './check-queue.ts'
import { openChecker } from '../checking/checker.ts'
import { followUpsOf } from './follow-ups.ts'
import { lateCallReasons, lateCallWarnings } from './late-calls.ts'
import { openAvailableRunner } from './secretless.ts'

export interface PlannedRun {
  case: Case
  run: number
  seed: number
}

export interface SamplerOptions {
  redactor: Redactor
  /** Writes the cases' recordings. */
  record?: boolean
  /** The job gets no secrets, as on a fork: a case that needs one is unavailable, and no mistake of the user's. */
  withoutSecrets?: boolean
  blocksAlready?: (testCase: Case, propertyId: string) => boolean
  baselineOutput?: (testCase: Case) => string | undefined
}

/** Asked before each run. It may wait for the runs in flight, and answers false to end the sampling. */
export type Admit = (testCase: Case) => boolean | Promise<boolean>

/** Makes runs and checks them. They come back as the checks saw them: redact what is stored or shown. */
export interface Sampler {
  /** Calls `onChecked` as the runs finish, in any order. Returns false if `admit` ended it. */
  stream(plan: Iterable<PlannedRun>, onChecked: OnChecked, admit?: Admit): Promise<boolean>
  /** The same for all the lines of the cases' recorded targets. */
  streamRecorded(cases: Case[], onChecked: OnChecked, admit?: Admit): Promise<boolean>
  /** The runs of a plan, in its order. A case may be a changed copy of one that the sampler was opened with. */
  sample(plan: PlannedRun[]): Promise<CheckedRun[]>
  /** Checks runs that exist already. */
  check(items: CheckItem[]): Promise<CheckedRun[]>
  checkCase(testCase: Case, observed: Record<string, Json[]>): Record<string, Outcome>
  warnings(): Notice[]
  /** Why the checks that were made prove too little. Ask after `close`. */
  reasons(): Reason[]
  close(): Promise<void>
}

/** Run number `run` of a case, in a job with this seed. */
export function plannedRun(testCase: Case, run: number, jobSeed: number): PlannedRun {
  return { case: testCase, run, seed: deriveSeed(jobSeed, testCase.id, run) }
}

/** No case needs these, since a metric never blocks, so the cases' missing variables do not cover them. */
function scoringModels({ metrics }: Suite): string[] {
  return [...new Set(Object.values(metrics).flatMap((metric) => modelOfClaim(metricSpec(metric)) ?? []))]
}

/** Starts the targets and oracles of these cases. Throws a `UsageError` for what is missing, before any run. */
export async function openSampler(suite: Suite, cases: Case[], host: Host, options: SamplerOptions): Promise<Sampler> {
  if (!options.withoutSecrets) requireModelVariables(suite, scoringModels(suite), host)
  const { runner, available } = await openAvailableRunner(suite, cases, host, options)
  const checker = await openChecker(suite, available, host, options).catch(async (error: unknown) => {
    await runner.close()
    throw error
  })

  async function make(planned: PlannedRun): Promise<CheckItem> {
    const run = await runner.run(planned)
    return { case: planned.case, run, followUps: await followUpsOf(planned.case, run, runner, suite) }
  }

  async function stream(plan: Iterable<PlannedRun>, onChecked: OnChecked, admit?: Admit): Promise<boolean> {
    const queue = createCheckQueue(checker, onChecked)
    const remaining = plan[Symbol.iterator]()
    let admitted = true
    async function work(): Promise<void> {
      for (let next = remaining.next(); !next.done && admitted; next = remaining.next()) {
        host.signal.throwIfAborted()
        if (admit && !(await Promise.race([admit(next.value.case), queue.failed]))) admitted = false
        else await queue.add(await make(next.value))
      }
    }
    await queue.drainAfter(Promise.all(Array.from({ length: runner.concurrency }, work)))
    return admitted
  }

  async function streamRecorded(recorded: Case[], onChecked: OnChecked, admit?: Admit): Promise<boolean> {
    const queue = createCheckQueue(checker, onChecked)
    const byId = new Map(recorded.map((testCase) => [testCase.id, testCase]))
    async function read(): Promise<boolean> {
      for await (const run of runner.recorded(recorded)) {
        host.signal.throwIfAborted()
        const testCase = byId.get(run.case_id)
        if (!testCase) continue
        if (admit && !(await Promise.race([admit(testCase), queue.failed]))) return false
        await queue.add({ case: testCase, run })
      }
      return true
    }
    return queue.drainAfter(read())
  }

  async function sample(plan: PlannedRun[]): Promise<CheckedRun[]> {
    const made = new Map<Case, Map<string, CheckedRun>>(plan.map((planned) => [planned.case, new Map()]))
    const keyOf = ({ run, seed }: Pick<Run, 'run' | 'seed'>): string => `${run} ${seed}`
    await stream(plan, (testCase, run) => made.get(testCase)?.set(keyOf(run), run))
    return plan.flatMap((planned) => made.get(planned.case)?.get(keyOf(planned)) ?? [])
  }

  return {
    stream,
    streamRecorded,
    sample,
    check: (items) => checker.check(items),
    checkCase: (testCase, observed) => checker.checkCase(testCase, observed),
    warnings: () => [...runner.warnings(), ...lateCallWarnings(runner.lateCalls), ...checker.warnings()],
    reasons: () => lateCallReasons(runner.lateCalls, available, checker),
    async close() {
      await Promise.all([runner.close(), checker.close()])
    },
  }
}
