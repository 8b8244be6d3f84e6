import { setTimeout as sleep } from 'node:timers/promises'
import PQueue from 'p-queue'
import type { Notice } from '../../domain/notice.ts'
import type { Fault, Retry, Run } from '../../domain/run.ts'
import { backoffMs } from '../../models/transient.ts'
import { formatDuration } from '../../processes/fault-error.ts'
import type { Attempt, RunWorld, Worlds } from '../../world/world-types.ts'
import type { OpenTarget, Session, TargetContext } from '../target.ts'
import { asFailure, converse, type Attempted } from './converse.ts'
import { runHook, runTeardown, type HookContext } from './hooks.ts'
import { Outage } from './outage.ts'

export function failedRun({ case: testCase, run, seed }: Attempt, error: Fault): Run {
  return { case_id: testCase.id, run, seed, error }
}

/** The way to one open target, within its concurrency, rate limit and retries. */
export class Lane {
  readonly #target: OpenTarget
  readonly #context: TargetContext
  readonly #worlds: Worlds
  readonly #slots: PQueue
  readonly #outage: Outage
  readonly #pace: (() => Promise<void>) | undefined

  constructor(target: OpenTarget, context: TargetContext, worlds: Worlds) {
    const { concurrency, rateLimit } = context.spec
    this.#target = target
    this.#context = context
    this.#worlds = worlds
    this.#slots = new PQueue({ concurrency })
    this.#outage = new Outage(concurrency)
    // Calls are spaced evenly, so no window of a limiter sees a burst.
    const turns = rateLimit && new PQueue({ intervalCap: 1, interval: rateLimit.perMs / rateLimit.calls, strict: true })
    this.#pace = turns && (() => turns.add(() => {}, { signal: context.host.signal }))
  }

  /** A run keeps its slot while it backs off, so a provider that asks for a pause gets one. */
  run(planned: Attempt): Promise<Run> {
    return this.#slots.add(async () => {
      const hopeless = this.#outage.hopeless()
      return hopeless ? failedRun(planned, hopeless) : this.#withRetries(planned)
    })
  }

  warnings(): Notice[] {
    return [...(this.#target.warnings?.() ?? []), ...(this.#outage.notice ? [this.#outage.notice] : [])]
  }

  async close(): Promise<void> {
    await this.#target.close?.()
  }

  async #withRetries(planned: Attempt): Promise<Run> {
    const { spec, host } = this.#context
    const retries: Retry[] = []
    for (;;) {
      host.signal.throwIfAborted()
      const world = this.#worlds.begin(planned)
      const { reply, failure }: Attempted = world.fault ? { reply: {} } : await this.#attempt(planned, world)
      host.signal.throwIfAborted()
      let fault = world.fault ?? (failure && this.#outage.judge(world.blame(failure.fault)))

      if (fault?.kind === 'transient' && retries.length < spec.retries && !this.#outage.isDown) {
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
          await sleep(waitMs, undefined, { signal: host.signal })
          continue
        }
        fault = {
          ...fault,
          message: `${fault.message} It asked for a wait of ${formatDuration(askedMs!)}, which is too long.`,
        }
      }

      const run: Run = { case_id: planned.case.id, run: planned.run, seed: planned.seed, ...reply }
      if (retries.length > 0) run.retries = retries
      if (fault) run.error = fault
      this.#outage.record(fault, failure?.status)
      world.end(run)
      return run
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
