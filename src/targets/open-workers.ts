import type { Notice } from '../domain/notice.ts'
import { messageOf } from '../domain/problem.ts'
import { code, plural } from '../domain/text.ts'
import { transientOf } from '../models/transient.ts'
import { FaultError } from '../processes/fault-error.ts'
import { functionRef, type Language } from '../processes/function-ref.ts'
import { Pool, type Member } from '../processes/pool.ts'
import { workerOptions } from '../processes/worker-options.ts'
import { loadedWorker, type Worker } from '../processes/worker.ts'
import type { Station } from '../world/world-types.ts'
import { readReturned } from './read-returned.ts'
import type { OpenTarget, Session, TargetContext } from './target.ts'

interface Post extends Member {
  worker: Worker
  station: Station | undefined
}

/** A thrown error is transient if it has a status of 429 or 5xx, or tells of a refused or reset connection. */
function rethrowClassified(error: unknown): never {
  if (!(error instanceof FaultError) || !error.thrown) throw error
  const { message, status, headers, connection, url } = error.thrown
  const transient = (status ?? 0) >= 400 ? transientOf({ status, headers }) : connection ? {} : undefined
  if (!transient) throw error
  const cause = connection && !message.includes(connection.replace(/^\w+: /, '')) ? ` (${connection})` : ''
  // An SDK says only "Connection error." The credentials and the query of the address are left out.
  const address = URL.parse(url ?? '')
  const server = address ? `The call to ${code(address.host + address.pathname)} failed. ` : ''
  throw new FaultError(server + message + cause, {
    kind: 'transient',
    detail: error.fault.detail,
    status,
    ...transient,
  })
}

export function leftRunning(target: string, what: string): Notice {
  return {
    kind: 'processes_left',
    message: `${code(target)} left ${what} running, which Passband stopped.`,
    remedy: 'Wait for each process that a run starts, or end it, before replying.',
  }
}

/** A function that runs in a pool of workers. The first is loaded here, so that its problems come before any run. */
export async function openWorkers(language: Language, written: string, context: TargetContext): Promise<OpenTarget> {
  const { suite, spec, host } = context
  const ref = functionRef(written, suite.dir)
  const options = workerOptions(language, { ...spec, dir: suite.dir }, host)

  async function start(): Promise<Post> {
    const station = await context.station()
    const env = { ...options.env, ...station?.env }
    const worker = await loadedWorker({ ...options, env, onLateCall: context.calledLate }, ref, spec.timeoutMs).catch(
      async (error: unknown) => {
        await station?.close()
        throw error
      },
    )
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

  const pool = new Pool(spec.concurrency, start)
  await pool.start()

  return {
    async session({ id, tools }, world) {
      const post = await pool.acquire()
      const { worker, station } = post
      station?.attach(world)
      const caseId = Object.keys(tools).length > 0 ? id : undefined
      const session: Session = {
        worker,
        async send(request) {
          const reached = { tool: world.tool, clock: world.clock, caseId }
          const { value, ms } = await worker.call(ref, [request], spec.timeoutMs, reached).catch(rethrowClassified)
          return { reply: readReturned(value, session), latencyMs: ms }
        },
        end() {
          station?.attach(undefined)
          pool.release(post)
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
