import type { Notice } from '../domain/notice.ts'
import { messageOf } from '../domain/problem.ts'
import type { Request } from '../domain/request.ts'
import { code, plural } from '../domain/text.ts'
import { NO_QUOTA, PASSING_ERROR, transientOf } from '../models/transient.ts'
import { FaultError } from '../processes/fault-error.ts'
import { functionRef, type FunctionRef, type Language } from '../processes/function-ref.ts'
import { WorkerPool, type Member } from '../processes/pool.ts'
import { workerOptions } from '../processes/worker-options.ts'
import { loadedWorker, type CallWorld, type Returned, type Worker } from '../processes/worker.ts'
import type { Station } from '../world/world-types.ts'
import { readReturned } from './read-returned.ts'
import type { OpenTarget, Session, TargetContext } from './target.ts'

interface Post extends Member {
  worker: Worker
  station: Station | undefined
}

/** A thrown error is transient if it has a status of 429 or 5xx, or tells of a refused or reset connection. */
export function classified(error: FaultError): FaultError {
  if (!error.thrown) return error
  const { message, status, headers, connection, url, codes = [] } = error.thrown
  const named = codes.find((name) => PASSING_ERROR.test(name))
  const transient =
    transientOf({ status, headers, code: named }) ?? ((status ?? 0) < 400 && connection ? {} : undefined)
  if (!transient) return error
  const reason = codes.includes(NO_QUOTA) ? NO_QUOTA : connection
  const cause = reason && !message.includes(reason.replace(/^\w+: /, '')) ? ` (${reason})` : ''
  // An SDK says only "Connection error." The credentials and the query of the address are left out.
  const address = URL.parse(url ?? '')
  const server = address ? `The call to ${code(address.host + address.pathname)} failed. ` : ''
  return new FaultError(server + message + cause, {
    kind: 'transient',
    detail: error.fault.detail,
    status,
    ...transient,
  })
}

function rethrowClassified(error: unknown): never {
  throw error instanceof FaultError ? classified(error) : error
}

export function leftRunning(target: string, what: string): Notice {
  return {
    kind: 'processes_left',
    message: `${code(target)} left ${what} running, which Passband stopped.`,
    remedy: 'Wait for each process that a run starts, or end it, before replying.',
  }
}

/** Runs share a fixed number of processes. One that has died, or in which a run overran, is replaced. */
async function shareWorkers(
  count: number,
  start: () => Promise<Post>,
  ref: FunctionRef,
  timeoutMs: number,
): Promise<OpenTarget> {
  const open = (): { starting: Promise<Post>; post?: Post; runs: number } => {
    const seat: ReturnType<typeof open> = { runs: 0, starting: start().then((post) => (seat.post = post)) }
    return seat
  }
  const seats = [open()]
  const retired: Promise<void>[] = []
  await seats[0]!.starting

  return {
    async session({ id, tools }, world) {
      for (const seat of seats.filter(({ post }) => post?.alive === false)) seats.splice(seats.indexOf(seat), 1)
      if (seats.length < count && seats.every(({ runs }) => runs > 0)) seats.push(open())
      const seat = seats.reduce((least, one) => (one.runs < least.runs ? one : least))
      seat.runs++
      const post = await seat.starting.catch((error: unknown) => {
        if (seats.includes(seat)) seats.splice(seats.indexOf(seat), 1)
        throw error
      })
      const caseId = Object.keys(tools).length > 0 ? id : undefined
      const reached = { tool: world.tool, clock: world.clock, caseId, headers: post.station?.admit(world) }
      const session: Session = {
        worker: post.worker,
        async send(request) {
          const { value, ms } = await post.worker.call(ref, [request], timeoutMs, reached).catch(rethrowClassified)
          return { reply: readReturned(value, session), latencyMs: ms }
        },
        end() {
          if (--seat.runs === 0 && !post.alive) retired.push(post.close())
        },
      }
      return session
    },
    async close() {
      await Promise.allSettled([...retired, ...seats.map(async ({ starting }) => (await starting).close())])
    },
  }
}

/** A function that runs in a pool of workers. The first is loaded here, so that its problems come before any run. */
export async function openWorkers(language: Language, written: string, context: TargetContext): Promise<OpenTarget> {
  const { suite, spec, host } = context
  const ref = functionRef(written, suite.dir)
  const options = workerOptions(language, { ...spec, dir: suite.dir }, host)

  async function start(): Promise<Post> {
    const station = await context.station()
    const shared = spec.processes !== undefined
    const env = { ...options.env, ...station?.env }
    const worker = await loadedWorker(
      { ...options, env, shared, onLateCall: context.calledLate },
      ref,
      spec.timeoutMs,
    ).catch(async (error: unknown) => {
      await station?.close()
      throw error
    })
    return {
      worker,
      station,
      get alive() {
        return worker.alive
      },
      async close() {
        await worker.close()
        await station?.close()
      },
    }
  }

  if (spec.processes !== undefined) return shareWorkers(spec.processes, start, ref, spec.timeoutMs)
  const pool = new WorkerPool(spec.concurrency, start)
  await pool.start()

  const mayShare = !spec.rateLimit && !pool.members[0]?.station

  async function exclusive(post: Post): Promise<Post> {
    await post.worker.idle()
    if (post.alive) return post
    pool.release(post)
    return exclusive(await pool.acquire())
  }

  /** A quick worker is passed on as soon as it has the call, so that it need not sleep and wake for each run. */
  async function callShared(request: Request, world: CallWorld): Promise<Returned> {
    let post = await pool.acquire()
    if (post.worker.isQuick && post.alive) {
      const queued = post.worker.queue(ref, [request], spec.timeoutMs, world)
      pool.release(post)
      return (await queued) ?? callShared(request, world)
    }
    post = await exclusive(post)
    return post.worker.call(ref, [request], spec.timeoutMs, world).finally(() => pool.release(post))
  }

  return {
    async session({ id, tools, turns, setup, teardown }, world) {
      // A conversation and a run with hooks keep their process from the first call to the last.
      const post = mayShare && !(turns ?? setup ?? teardown) ? undefined : await exclusive(await pool.acquire())
      post?.station?.attach(world)
      const caseId = Object.keys(tools).length > 0 ? id : undefined
      const reached = { tool: world.tool, clock: world.clock, caseId }
      const session: Session = {
        worker: post?.worker,
        async send(request) {
          const called = post?.worker.call(ref, [request], spec.timeoutMs, reached) ?? callShared(request, reached)
          const { value, ms } = await called.catch(rethrowClassified)
          return { reply: readReturned(value, session), latencyMs: ms }
        },
        end() {
          post?.station?.attach(undefined)
          if (post) pool.release(post)
        },
      }
      return session
    },
    warnings() {
      const left = pool.members.reduce((sum, { worker }) => sum + worker.leftRunning(), 0)
      const notices = left > 0 ? [leftRunning(written, plural(left, 'process', 'processes'))] : []
      if (pool.growthError === undefined) return notices
      const cramped = {
        kind: 'concurrency_reduced',
        message: `A further process for ${code(written)} did not start, so fewer runs were made at once.`,
        remedy: 'If the application takes a port or a lock as it loads, set `concurrency: 1`.',
        detail: messageOf(pool.growthError),
      }
      return [...notices, cramped]
    },
    close: () => pool.close(),
  }
}
