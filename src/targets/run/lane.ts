import PQueue from 'p-queue'
import type { Notice } from '../../domain/notice.ts'
import { retrying, TryAgain } from '../../domain/retrying.ts'
import type { Fault, Retry, Run } from '../../domain/run.ts'
import { Breaker } from '../../models/breaker.ts'
import { backoffMs, NO_QUOTA } from '../../models/transient.ts'
import { formatDuration } from '../../processes/fault-error.ts'
import type { Attempt, RunWorld, Worlds } from '../../world/world-types.ts'
import type { OpenTarget, Session, TargetContext } from '../target.ts'
import { asFailure, converse, type Attempted } from './converse.ts'
import { runHook, runTeardown, type HookContext } from './hooks.ts'

export function failedRun({ case: testCase, run, seed }: Attempt, error: Fault): Run {
  return { case_id: testCase.id, run, seed, error }
}

/** The way to one open target, within its concurrency, rate limit and retries. */
export class Lane {
  readonly #target: OpenTarget
  readonly #context: TargetContext
  readonly #worlds: Worlds
  readonly #slots: PQueue
  readonly #breaker: Breaker
  readonly #pace: (() => Promise<void>) | undefined
  #noQuota: Fault | undefined
  #wasDown: Notice | undefined

  constructor(target: OpenTarget, context: TargetContext, worlds: Worlds) {
    const { concurrency, rateLimit } = context.spec
    this.#target = target
    this.#context = context
    this.#worlds = worlds
    this.#slots = new PQueue({ concurrency })
    this.#breaker = new Breaker(concurrency)
    // Calls are spaced evenly, so no window of a limiter sees a burst.
    const turns = rateLimit && new PQueue({ intervalCap: 1, interval: rateLimit.perMs / rateLimit.calls, strict: true })
    this.#pace = turns && (() => turns.add(() => {}, { signal: context.host.signal }))
  }

  /** A run keeps its slot while it backs off, so a provider that asks for a pause gets one. */
  run(planned: Attempt): Promise<Run> {
    return this.#slots.add(async () => {
      if (this.#noQuota) return failedRun(planned, this.#noQuota)
      const down = this.#breaker.hopeless()
      if (down === undefined) return this.#withRetries(planned)
      return failedRun(planned, { kind: 'transient', message: `Not tried, since the target is down: ${down}` })
    })
  }

  warnings(): Notice[] {
    return [...(this.#target.warnings?.() ?? []), ...(this.#wasDown ? [this.#wasDown] : [])]
  }

  async close(): Promise<void> {
    await this.#target.close?.()
  }

  #withRetries(planned: Attempt): Promise<Run> {
    const { spec, host } = this.#context
    const retries: Retry[] = []
    return retrying(async () => {
      host.signal.throwIfAborted()
      const world = this.#worlds.begin(planned)
      const { reply, failure }: Attempted = world.fault ? { reply: {} } : await this.#attempt(planned, world)
      host.signal.throwIfAborted()
      let fault = world.fault ?? (failure && this.#unlessNoQuota(world.blame(failure.fault)))

      if (fault?.kind === 'transient' && retries.length < spec.retries && !this.#breaker.isDown) {
        const askedMs = failure?.retryAfterMs
        const waitMs = backoffMs(retries.length + 1, askedMs)
        if (waitMs >= (askedMs ?? 0)) {
          world.end()
          retries.push({
            message: fault.message,
            waited_ms: waitMs,
            ...(reply.tool_calls && { tool_calls: reply.tool_calls }),
            ...(reply.turns && { turns: reply.turns }),
          })
          throw new TryAgain(waitMs)
        }
        fault = {
          ...fault,
          message: `${fault.message} It asked for a wait of ${formatDuration(askedMs!)}, which is too long.`,
        }
      }

      const run: Run = { case_id: planned.case.id, run: planned.run, seed: planned.seed, ...reply }
      if (retries.length > 0) run.retries = retries
      if (fault) run.error = fault
      this.#record(fault, failure?.status)
      world.end(run)
      return run
    }, host.signal)
  }

  /** An account that has run out of quota fails every further run, so none is tried. */
  #unlessNoQuota(fault: Fault): Fault {
    if (!`${fault.message}${fault.detail}`.includes(NO_QUOTA)) return fault
    const message = `The provider's account has run out of quota (${NO_QUOTA}), so the job stopped. Add credit, or raise its limit.`
    return (this.#noQuota ??= { kind: 'unavailable', message, detail: fault.message })
  }

  #record(fault: Fault | undefined, status: number | undefined): void {
    if (fault?.kind !== 'transient') return this.#breaker.answered()
    this.#breaker.failed(status === 429 ? 'throttled' : 'unreachable', fault.message)
    if (!this.#breaker.isDown) return
    this.#wasDown ??= {
      kind: 'target_down',
      message: 'The target seems to be down: run after run failed, so retries were suspended.',
      remedy: 'Check the service that the error names, and run the job again. For a 429, set `rate_limit`.',
      detail: fault.message,
    }
  }

  async #attempt(planned: Attempt, world: RunWorld): Promise<Attempted> {
    let session: Session | undefined
    try {
      session = await this.#target.session(planned.case, world)
      const line = { session, world, dir: this.#context.suite.dir, pace: this.#pace, prompt: this.#context.prompt }
      const { setup, teardown } = planned.case
      return await (setup || teardown
        ? this.#betweenHooks(planned, session, () => converse(planned, line))
        : converse(planned, line))
    } catch (error) {
      return { failure: asFailure(error), reply: world.complete({}) }
    } finally {
      await session?.end?.()
    }
  }

  async #betweenHooks(
    { case: testCase, run, seed }: Attempt,
    { worker }: Session,
    work: () => Promise<Attempted>,
  ): Promise<Attempted> {
    const { suite, spec, host } = this.#context
    const { id, input = null, environment, setup, teardown } = testCase
    const stops: (() => Promise<void>)[] = []
    const context: Omit<HookContext, 'name'> = {
      dir: suite.dir,
      host,
      args: [{ case_id: id, run, seed, input, environment: { ...environment } }],
      env: { ...spec.env, PASSBAND_CASE_ID: id, PASSBAND_RUN: String(run), PASSBAND_SEED: String(seed) },
      target: spec,
      worker,
      keep: (stop) => stops.push(stop),
    }
    try {
      if (setup) await runHook(setup, { ...context, name: "The case's `setup`" })
      return await work()
    } finally {
      const notice = teardown && (await runTeardown(teardown, { ...context, name: "A case's `teardown`" }))
      if (notice) this.#context.warn({ ...notice, case_id: id })
      await Promise.all(stops.map((stop) => stop()))
    }
  }
}
