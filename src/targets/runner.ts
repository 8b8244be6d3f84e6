import { setMaxListeners } from 'node:events'
import path from 'node:path'
import PQueue from 'p-queue'
import type { Case } from '../domain/case.ts'
import { groupBy } from '../domain/group-by.ts'
import { type Host, hostFor } from '../domain/host.ts'
import { canonicalJson } from '../domain/json.ts'
import type { Notice } from '../domain/notice.ts'
import { type Place, UsageError } from '../domain/problem.ts'
import type { Fault, Run } from '../domain/run.ts'
import type { Suite } from '../domain/suite.ts'
import type { TargetSpec } from '../domain/target.ts'
import { clip } from '../domain/text.ts'
import { readEntries } from '../files/read-entries.ts'
import { FaultError } from '../processes/fault-error.ts'
import type { Redactor } from '../redaction/redactor.ts'
import type { Attempt, LateCalls, Worlds } from '../world/world-types.ts'
import { openWorlds } from '../world/worlds.ts'
import { targetNamed } from './list.ts'
import { openPrompt } from './prompt-file.ts'
import { failedRun, Lane } from './run/lane.ts'
import { setUpSuite, type SuiteHooks } from './run/suite-hooks.ts'
import type { TargetContext } from './target.ts'

export interface Runner {
  /** How many runs are worth asking for at once. More are queued. */
  concurrency: number
  /** Rejects only when the job is cancelled. The case may be a changed copy of one that it was opened with. */
  run(planned: Attempt): Promise<Run>
  /** All the runs of those cases that have a recorded target. */
  recorded(cases: Case[]): AsyncIterable<Run>
  /** Ask after `close`, to learn of a `teardown` that failed. */
  warnings(): Notice[]
  /** Complete after `close`. */
  readonly lateCalls: LateCalls
  close(): Promise<void>
}

export interface RunnerOptions {
  redactor: Redactor
  /** Writes the cases' recordings. */
  record?: boolean
}

const TARGETS_OPENED_AT_ONCE = 4
const NOT_LIVE: Fault = { kind: 'unavailable', message: 'A `recorded` target cannot make a new run.' }
const IDLE_HOOKS: Notice = {
  kind: 'hooks_not_run',
  message: "A case's `setup` and `teardown` do not run for a `recorded` target.",
  remedy: 'Remove them.',
}

const isLive = ({ target }: Case): boolean => targetNamed(target.kind).open !== undefined

/** Starts the cases' targets. Throws a `UsageError` for a missing export, program or interpreter, before any run. */
export async function openRunner(suite: Suite, cases: Case[], job: Host, options: RunnerOptions): Promise<Runner> {
  const host = hostFor(suite, job)
  const runner = new TargetRunner(suite, host, await openWorlds(suite, cases, host, options), options)
  try {
    await runner.open(cases)
    return runner
  } catch (error) {
    await runner.close()
    // No report will tell of it.
    for (const { kind, message } of runner.warnings())
      if (kind === 'teardown_failed' && !host.signal.aborted) host.warn(message)
    throw host.signal.aborted ? host.signal.reason : error
  }
}

class TargetRunner implements Runner {
  concurrency = 1
  readonly lateCalls: LateCalls
  readonly #suite: Suite
  readonly #job: Host
  /** Its signal also aborts when the runner closes. */
  readonly #host: Host
  readonly #worlds: Worlds
  readonly #options: RunnerOptions
  readonly #ended = new AbortController()
  readonly #keys = new WeakMap<TargetSpec, string>()
  readonly #opening = new Map<string, Promise<Lane | Fault>>()
  readonly #lanes: Lane[] = []
  /** The last run that must be alone, and the runs that have come since. */
  #alone: Promise<unknown> | undefined
  #together = new Set<Promise<unknown>>()
  readonly #notices = new Map<string, Notice>()
  readonly #running = new Set<Promise<Run>>()
  readonly #cancel = (): void => this.#ended.abort(this.#job.signal.reason)
  #hooks: SuiteHooks | undefined
  #closing: Promise<void> | undefined

  constructor(suite: Suite, host: Host, worlds: Worlds, options: RunnerOptions) {
    this.#suite = suite
    this.#job = host
    this.#host = { ...host, signal: this.#ended.signal }
    this.#worlds = worlds
    this.lateCalls = worlds.lateCalls
    this.#options = options
    setMaxListeners(0, this.#ended.signal)
    host.signal.addEventListener('abort', this.#cancel)
  }

  async open(cases: Case[]): Promise<void> {
    this.#job.signal.throwIfAborted()
    if (cases.length > 0) this.#hooks = await setUpSuite(this.#suite, cases, this.#job)
    const live = this.#byTarget(cases.filter(isLive)).map(([first]) => first!)
    this.concurrency = live.reduce((most, { target }) => Math.max(most, target.concurrency), 1)

    const slots = new PQueue({ concurrency: TARGETS_OPENED_AT_ONCE })
    const opened = await Promise.allSettled(live.map((testCase) => slots.add(() => this.#laneFor(testCase))))
    const errors = opened.flatMap((result): unknown[] => (result.status === 'rejected' ? [result.reason] : []))
    const unexpected = errors.find((error) => !(error instanceof UsageError))
    if (unexpected) throw unexpected
    if (errors.length > 0) throw new UsageError((errors as UsageError[]).flatMap(({ problems }) => problems))
  }

  async run(planned: Attempt): Promise<Run> {
    const running = this.#inTurn(planned)
    this.#running.add(running)
    try {
      return this.#trimmed(await running)
    } catch (error) {
      this.#host.signal.throwIfAborted()
      if (!(error instanceof UsageError)) throw error
      return failedRun(planned, { kind: 'crash', message: error.message })
    } finally {
      this.#running.delete(running)
    }
  }

  async *recorded(cases: Case[]): AsyncGenerator<Run> {
    for (const group of this.#byTarget(cases.filter((testCase) => !isLive(testCase)))) {
      const first = group[0]!
      const fault = this.#hooks?.fault
      if (group.some(({ setup, teardown }) => setup ?? teardown)) this.#warn(IDLE_HOOKS)
      if (fault) yield* group.map((testCase) => failedRun({ case: testCase, run: 1, seed: 0 }, fault))
      else yield* targetNamed(first.target.kind).runs!(first.target.options, group, this.#contextFor(first))
    }
  }

  warnings(): Notice[] {
    if (!this.#closing) for (const notice of this.#lanes.flatMap((lane) => lane.warnings())) this.#warn(notice)
    return [...this.#notices.values(), ...this.#worlds.warnings()]
  }

  close(): Promise<void> {
    this.warnings()
    return (this.#closing ??= this.#close())
  }

  async #close(): Promise<void> {
    const end = (): void => this.#ended.abort(new Error('The job ended.'))
    if (this.#running.size > 0) end()
    await Promise.allSettled(this.#opening.values())
    await Promise.allSettled([...this.#running, ...this.#lanes.map((lane) => lane.close())])
    end()
    this.#job.signal.removeEventListener('abort', this.#cancel)
    try {
      await this.#worlds.close()
    } finally {
      const failed = await this.#hooks?.tearDown()
      if (failed) this.#warn(failed)
    }
  }

  /** A hook most likely resets something that other runs use too, so unless it is `parallel` its run is made alone. */
  async #inTurn(planned: Attempt): Promise<Run> {
    const lane = await this.#laneFor(planned.case)
    this.#host.signal.throwIfAborted()
    if (!(lane instanceof Lane)) return failedRun(planned, lane)
    const { setup, teardown } = planned.case
    if ((setup ?? teardown) && !setup?.parallel && !teardown?.parallel) {
      const run = Promise.allSettled([this.#alone, ...this.#together]).then(() => lane.run(planned))
      this.#alone = run.catch(() => undefined)
      this.#together = new Set()
      return run
    }
    const together = this.#together
    const run = this.#alone ? this.#alone.then(() => lane.run(planned)) : lane.run(planned)
    together.add(run)
    return run.finally(() => together.delete(run))
  }

  /** Cases that spell out equal targets share one. */
  #keyOf({ target }: Case): string {
    if (!this.#keys.has(target)) this.#keys.set(target, canonicalJson(target))
    return this.#keys.get(target)!
  }

  #byTarget(cases: Case[]): Case[][] {
    return [...groupBy(cases, (testCase) => this.#keyOf(testCase)).values()]
  }

  #laneFor(testCase: Case): Promise<Lane | Fault> {
    const key = this.#keyOf(testCase)
    if (!this.#opening.has(key)) this.#opening.set(key, this.#openLane(testCase))
    return this.#opening.get(key)!
  }

  async #openLane(testCase: Case): Promise<Lane | Fault> {
    const target = targetNamed(testCase.target.kind)
    if (this.#hooks?.fault) return this.#hooks.fault
    if (!target.open) return NOT_LIVE
    const context = this.#contextFor(testCase)
    try {
      const { options, prompt } = testCase.target
      if (prompt !== undefined) context.prompt = await openPrompt(prompt, this.#suite.dir)
      const lane = new Lane(await target.open(options, context), context, this.#worlds)
      this.#lanes.push(lane)
      return lane
    } catch (error) {
      if (error instanceof FaultError) return error.fault
      if (!(error instanceof UsageError)) throw error
      const place = await placeOfTarget(testCase, this.#suite)
      throw new UsageError(error.problems.map((problem) => ({ place, ...problem })))
    }
  }

  #contextFor(testCase: Case): TargetContext {
    return {
      suite: this.#suite,
      spec: testCase.target,
      host: this.#host,
      cwd: path.resolve(this.#suite.dir, testCase.target.cwd ?? ''),
      record: this.#options.record ?? false,
      station: () => this.#worlds.station(testCase),
      warn: (notice) => this.#warn(notice),
      calledLate: (caseId, tool) => this.#worlds.calledLate(caseId, tool),
    }
  }

  #warn(notice: Notice): void {
    this.#notices.set(notice.message, notice)
  }

  #trimmed(run: Run): Run {
    const { redactor } = this.#options
    if (run.error) run.error = trimFault(run.error, redactor)
    for (const retry of run.retries ?? []) retry.message = trimText(retry.message, redactor)
    return run
  }
}

/** Where a case's target is written. A loaded suite keeps no such place, so its file is read again for a problem. */
async function placeOfTarget(testCase: Case, { file }: Suite): Promise<Place> {
  if ('target' in testCase.written) return testCase.place
  const read = await readEntries(file, { keyColumn: 'id' }).catch(() => undefined)
  return read?.[0]?.placeOf(['target', testCase.target.kind]) ?? { file }
}

const MESSAGE_CHARS = 1000
const DETAIL_CHARS = 12_000
/** Longer than any secret, so that one which the cut would split is still seen whole. */
const MARGIN_CHARS = 8192

/** Cuts a target's words to size, after masking them. */
function trimText(text: string, redactor: Pick<Redactor, 'text'>, max = MESSAGE_CHARS): string {
  return text.length <= max ? text : clip(redactor.text(text.slice(0, max + MARGIN_CHARS)), max)
}

function trimFault({ kind, message, detail }: Fault, redactor: Pick<Redactor, 'text'>): Fault {
  const fault = { kind, message: trimText(message, redactor) }
  return detail === undefined ? fault : { ...fault, detail: trimText(detail, redactor, DETAIL_CHARS) }
}
