import net from 'node:net'
import { lineSplitter } from '../line-splitter.ts'
import type { FromWorker, ToWorker } from '../protocol.ts'
import { describeError } from './describe-error.ts'
import { loadFunction, type UserFunction } from './load-function.ts'
import { settled, toPlain } from './to-plain.ts'
import { worldStubs } from './world-stubs.ts'

const READ_BYTES = 64 * 1024
/** How long work that the last runs did not await gets to call a tool. Less than the parent waits for the exit. */
const LINGER_MS = 500

/** Runs the user's functions for the parent, one call at a time. */
export function serveCalls(): void {
  const split = lineSplitter(receive)
  const buffer = Buffer.allocUnsafe(READ_BYTES)
  // `onread` spares each call the work of a stream. It reuses its buffer, so the splitter gets a copy.
  const onread = { buffer, callback: (bytes: number) => split(Buffer.from(buffer.subarray(0, bytes))) }
  // The protocol has a descriptor of its own, so nothing that the user's code prints can be taken for a reply.
  const channel = new net.Socket({ fd: 3, onread, allowHalfOpen: true } as net.SocketConstructorOpts)
  const functions = new Map<string, UserFunction>()
  const worlds = worldStubs(send)
  // The application may replace these, as libraries that fake the time do.
  const exit = process.exit.bind(process)
  const clock = process.hrtime.bigint.bind(process.hrtime)
  const later = setTimeout
  let hadTools = false

  function send(message: FromWorker, then?: () => void): void {
    channel.write(`${JSON.stringify({ passband: message })}\n`, then)
  }

  async function load({ key, file, name }: Extract<ToWorker, { type: 'load' }>): Promise<void> {
    const found = await loadFunction(file, name)
    if (Array.isArray(found)) return send({ type: 'missing', names: found })
    functions.set(key, found)
    send({ type: 'loaded' })
  }

  async function call({ key, args, world }: Extract<ToWorker, { type: 'call' }>): Promise<void> {
    const started = clock()
    let replied = false
    hadTools ||= world?.case_id !== undefined
    try {
      const value = await settled(await functions.get(key)!(...args, ...(world ? [worlds.begin(world)] : [])))
      const ms = Number(clock() - started) / 1e6
      send({ type: 'returned', value: toPlain(value), ms })
      replied = true
    } finally {
      worlds.end(replied)
    }
  }

  function receive(line: string): void {
    const message = JSON.parse(line) as ToWorker
    if (message.type === 'answer') return worlds.answer(message)
    const work = message.type === 'load' ? load(message) : call(message)
    work.catch((error: unknown) => send({ type: 'threw', error: describeError(error) }))
  }

  function die(uncaught: unknown): void {
    const error = describeError(uncaught)
    const message = `${error.message} (uncaught, in work that this run or an earlier one did not await)`
    send({ type: 'threw', error: { ...error, message }, fatal: true }, () => exit(1))
  }

  function leave(): void {
    if (!hadTools) return exit(0)
    channel.unref()
    later(() => exit(0), LINGER_MS).unref()
  }

  process.on('uncaughtException', die)
  channel.on('end', leave)
  channel.on('error', () => exit(0))
}
