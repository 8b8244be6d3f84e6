import net from 'node:net'
import { lineSplitter } from '../line-splitter.ts'
import type { FromWorker, ToWorker, WorldSpec } from '../protocol.ts'
import { describeError } from './describe-error.ts'
import { loadFunction, type UserFunction } from './load-function.ts'
import { settled, toPlain } from './to-plain.ts'
import { worldStubs } from './world-stubs.ts'

type Work = Exclude<ToWorker, { type: 'answer' }>

/** The calls that are queued behind one this slow are handed back, for other processes to take. */
const SLOW_MS = 20
const READ_BYTES = 64 * 1024
/** How long work that the last runs did not await gets to call a tool. Less than the parent waits for the exit. */
const LINGER_MS = 500

/** Runs the user's functions for the parent, one call at a time unless the calls are numbered. */
export function serveCalls(): void {
  const split = lineSplitter(receive)
  const buffer = Buffer.allocUnsafe(READ_BYTES)
  // `onread` spares each call the work of a stream. It reuses its buffer, so the splitter gets a copy.
  const onread = { buffer, callback: (bytes: number) => split(Buffer.from(buffer.subarray(0, bytes))) }
  // The protocol has descriptors of its own, so nothing that the user's code prints can be taken for a reply.
  const requests = new net.Socket({ fd: 3, writable: false, onread } as net.SocketConstructorOpts)
  const replies = new net.Socket({ fd: 4, readable: false })
  const functions = new Map<string, UserFunction>()
  const worlds = worldStubs(send)
  // The application may replace these, as libraries that fake the time do.
  const exit = process.exit.bind(process)
  const clock = process.hrtime.bigint.bind(process.hrtime)
  const later = setTimeout
  const msSince = (start: bigint): number => Number(clock() - start) / 1e6
  const queue: Work[] = []
  let asRun: (<Value>(marks: WorldSpec['headers'], work: () => Value) => Value) | undefined
  let hadTools = false
  let dying = false

  function send(message: FromWorker, then?: () => void): void {
    replies.write(`${JSON.stringify({ passband: message })}\n`, then)
  }

  async function load({ key, file, name, call: number }: Extract<Work, { type: 'load' }>): Promise<FromWorker> {
    const station = process.env.PASSBAND_WORLD_URL
    if (number !== undefined && station) asRun ??= (await import('./mark-requests.ts')).markRequests(station)
    const found = await loadFunction(file, name)
    if (Array.isArray(found)) return { type: 'missing', names: found }
    functions.set(key, found)
    return { type: 'loaded' }
  }

  async function call({ key, args, world, call: number }: Extract<Work, { type: 'call' }>): Promise<FromWorker> {
    const started = clock()
    let replied = false
    hadTools ||= world?.case_id !== undefined
    const stub = world && worlds.begin(world, number)
    const work = async (): Promise<unknown> =>
      settled(await functions.get(key)!(...args, ...(stub ? [stub.world] : [])))
    try {
      const value = await (asRun ? asRun(world?.headers, work) : work())
      const answer = { type: 'returned', ms: msSince(started), value: toPlain(value) } as const
      replied = true
      return answer
    } finally {
      stub?.end(replied)
    }
  }

  function answerTo(work: Work): Promise<FromWorker> {
    const done = work.type === 'load' ? load(work) : call(work)
    return done.catch((error: unknown): FromWorker => ({ type: 'threw', error: describeError(error) }))
  }

  async function workThroughQueue(): Promise<void> {
    for (let work = queue[0]; work && !dying; work = queue[0]) {
      const started = clock()
      send(await answerTo(work))
      if (msSince(started) > SLOW_MS) for (const _ of queue.splice(1)) send({ type: 'declined' })
      // The next call begins only once this answer has left, so the parent always knows which one is running.
      if (replies.writableLength > 0) await new Promise((resolve) => replies.write('', resolve))
      queue.shift()
    }
  }

  function receive(line: string): void {
    const message = JSON.parse(line) as ToWorker
    if (message.type === 'answer') worlds.answer(message)
    else if (message.call !== undefined)
      void answerTo(message).then((answer) => send({ ...answer, call: message.call }))
    else if (queue.push(message) === 1) void workThroughQueue()
  }

  function die(uncaught: unknown): void {
    dying = true
    const error = describeError(uncaught)
    const message = `${error.message} (uncaught, in work that this run or an earlier one did not await)`
    send({ type: 'threw', error: { ...error, message }, fatal: true }, () => exit(1))
  }

  function leave(): void {
    if (!hadTools) return exit(0)
    later(() => exit(0), LINGER_MS).unref()
  }

  process.on('uncaughtException', die)
  requests.on('end', leave)
  for (const pipe of [requests, replies]) pipe.on('error', () => exit(0))
}
