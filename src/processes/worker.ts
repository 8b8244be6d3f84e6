import type { Writable } from 'node:stream'
import { isObject, type Json, jsonText, jsonTextForJavaScript, parseJson } from '../domain/json.ts'
import { LIMITS } from '../domain/limits.ts'
import { nearest } from '../domain/nearest.ts'
import { messageOf, UsageError } from '../domain/problem.ts'
import { code, listNames } from '../domain/text.ts'
import { CallQueue, type Queued } from './call-queue.ts'
import { FaultError, formatDuration, REPLY_TOO_LARGE, timedOut } from './fault-error.ts'
import type { FunctionRef } from './function-ref.ts'
import { lineSplitter } from './line-splitter.ts'
import { FLOOD_BYTES, FLOODED, OutputTail } from './output-tail.ts'
import type { FromWorker, Thrown, ToolError, ToWorker } from './protocol.ts'
import { outputSettled, startProcess, type ProcessOptions, type StartedProcess } from './start-process.ts'

export interface WorkerOptions extends ProcessOptions {
  argv: string[]
  /** Python takes the protocol on its standard streams, which survive launchers such as `uv run`. */
  channel: 'standard' | 'extra'
  onLateCall?: (caseId: string, tool: string) => void
  /** Its calls overlap, each with a time limit of its own. */
  shared?: boolean
}

/** What answers the `world` of a call. */
export interface CallWorld {
  clock?: string | undefined
  /** Given if the case has simulated tools. */
  caseId?: string | undefined
  headers?: Record<string, string> | undefined
  tool(name: string, args: Json): Promise<Json>
}

export interface Returned {
  /** Absent if the function returned nothing. */
  value?: Json
  /** As the worker measured it. */
  ms: number
}

type Answer = Exclude<FromWorker, { type: 'tool' | 'late' }> | { type: 'stopped'; message: string }

interface Call extends Queued<Answer> {
  late: (ms: number) => string
  world: CallWorld | undefined
}

/** A call this short costs less than waking a process for it. */
const QUICK_MS = 1
const QUICK_STREAK = 16
const ENVELOPE_BYTES = 128
const MIN_LOAD_MS = 60_000
const EXIT_GRACE_MS = 1000

function toolError(error: unknown): ToolError {
  const { status, code: errorCode } = error as ToolError
  return { message: messageOf(error), status, code: errorCode }
}

function missingFunction({ written, name }: FunctionRef, names: string[]): UsageError {
  const file = name ? written.slice(0, -name.length - 1) : written
  const likely = (name && nearest(name, names)) ?? names[0]
  return new UsageError({
    message: `${code(file)} has no ${name ? `function ${code(name)}` : 'default function'}.`,
    remedy: likely
      ? `It has ${listNames(names)}. Try: ${file}#${likely}`
      : 'Define a function at its top level and, in JavaScript or TypeScript, export it.',
  })
}

/** A long-lived process that runs the user's functions: one call at a time, unless it is `shared`. */
export class Worker {
  alive = true
  readonly #process: StartedProcess
  readonly #input: Writable | null | undefined
  readonly #encode: (message: ToWorker) => string
  readonly #signal: AbortSignal
  readonly #onLateCall: WorkerOptions['onLateCall']
  readonly #tail = new OutputTail()
  readonly #loaded = new Set<string>()
  readonly #calls = new CallQueue<Answer, Call>(({ late, timeoutMs }) => this.#stop(late(timeoutMs)))
  /** By number: the calls of a shared worker. */
  readonly #overlapping: Map<number, Call> | undefined
  #lastCall = 0
  #helpers = 0
  #killed = false
  #unsent = ''
  #quickStreak = 0
  #mayQueue: boolean

  constructor(options: WorkerOptions) {
    this.#encode = options.channel === 'extra' ? jsonTextForJavaScript : jsonText
    const standard = options.channel === 'standard'
    this.#signal = options.signal
    // The Python worker takes the line after a tool call for its answer.
    this.#mayQueue = !standard
    this.#onLateCall = options.onLateCall
    this.#overlapping = options.shared ? new Map() : undefined
    // One pipe each way: a write to a process that has died would close a shared one with replies still unread.
    this.#process = startProcess(
      options.argv,
      standard ? 'pipe' : ['ignore', 'pipe', 'pipe', 'overlapped', 'overlapped'],
      options,
    )
    const { stdin, stdout, stderr, stdio } = this.#process.child
    this.#input = standard ? stdin : (stdio?.[3] as Writable | undefined)

    const split = lineSplitter((line) => this.#receive(line), LIMITS.replyBytes + ENVELOPE_BYTES)
    const replies = standard ? stdout : stdio?.[4]
    replies?.on('data', (chunk: Buffer) => {
      if (!this.#killed && !split(chunk)) this.#stop(REPLY_TOO_LARGE)
    })
    for (const stream of standard ? [stderr] : [stdout, stderr])
      stream?.on('data', (chunk: Buffer) => this.#printed(chunk))
    void this.#process.exited.then(async ({ how }) => {
      await outputSettled()
      this.#stop(`The process ${how} before it replied.`)
    })
  }

  /** Throws a `UsageError` if the file lacks the function, and a `FaultError` if it does not load. */
  async load(ref: FunctionRef, timeoutMs: number): Promise<void> {
    if (this.#loaded.has(ref.written)) return
    const limitMs = Math.max(timeoutMs, MIN_LOAD_MS)
    const late = (): string => `It was still loading after ${formatDuration(limitMs)}.`
    const answer = await this.#ask({ type: 'load', key: ref.written, file: ref.file, name: ref.name }, limitMs, late)
    if (answer.type === 'missing') throw missingFunction(ref, answer.names)
    if (answer.type !== 'loaded') throw await this.#failure(answer, `${code(ref.written)} could not be loaded. `)
    this.#loaded.add(ref.written)
    this.#helpers = this.#descendants()
  }

  /** Calls a loaded function. With a `world`, it gets a stub of that after `args`. Throws a `FaultError`. */
  async call(ref: FunctionRef, args: unknown[], timeoutMs: number, world?: CallWorld): Promise<Returned> {
    const returned = await this.queue(ref, args, timeoutMs, world)
    if (!returned) throw new Error('A worker was called while it was busy.')
    return returned
  }

  /** Whether a call may be queued behind others. Not if they print: it would be unclear which one did. */
  get isQuick(): boolean {
    return this.#mayQueue && this.#quickStreak >= QUICK_STREAK
  }

  idle(): Promise<void> {
    return this.#calls.empty()
  }

  /** As `call`, but may wait behind other calls. Undefined if it was never begun, since one of those was slow or fatal. */
  async queue(ref: FunctionRef, args: unknown[], timeoutMs: number, world?: CallWorld): Promise<Returned | undefined> {
    const message = {
      type: 'call',
      key: ref.written,
      args,
      world: world && {
        clock_ms: world.clock ? Date.parse(world.clock) : undefined,
        case_id: world.caseId,
        headers: world.headers,
      },
    } as const
    const answer = await this.#ask(message, timeoutMs, timedOut, world)
    if (answer.type === 'declined') return undefined
    if (answer.type !== 'returned') throw await this.#failure(answer)
    return answer
  }

  /** How many processes its calls have started and not ended. Those that loading started are its helpers. */
  leftRunning(): number {
    return Math.max(0, this.#descendants() - this.#helpers)
  }

  /** An idle worker may exit by itself, so that the application's exit handlers run. */
  close(): Promise<void> {
    if (this.#calls.running || this.#overlapping?.size) this.#stop('The job ended.')
    this.alive = false
    return this.#process.stop(EXIT_GRACE_MS, () => this.#input?.end())
  }

  #descendants(): number {
    return this.alive ? this.#process.offspring().length : 0
  }

  #ask(message: ToWorker, timeoutMs: number, late: (ms: number) => string, world?: CallWorld): Promise<Answer> {
    const isUsable = this.#overlapping ? !this.#killed : this.alive
    if (!isUsable) return Promise.resolve({ type: 'stopped', message: 'The process ended between two calls.' })
    if (this.#overlapping) return this.#askBeside(this.#overlapping, message, { timeoutMs, late, world })
    if (!this.#calls.running) this.#tail.clear()
    this.#send(message)
    return new Promise((settle) => this.#calls.add({ settle, timeoutMs, late, world }))
  }

  /** A call that overran may go on, or hold the process. That gets no further runs then, and the others can finish. */
  #askBeside(calls: Map<number, Call>, message: ToWorker, call: Omit<Call, 'settle'>): Promise<Answer> {
    if (calls.size === 0) this.#tail.clear()
    const number = ++this.#lastCall
    this.#send({ ...message, call: number })
    return new Promise((resolve) => {
      const settle = (answer: Answer): void => {
        clearTimeout(timer)
        calls.delete(number)
        resolve(answer)
      }
      const expire = (): void => {
        if (!calls.has(number)) return
        this.alive = false
        settle({ type: 'stopped', message: call.late(call.timeoutMs) })
      }
      // If this process was busy, the reply may be waiting in the pipe: it is read before the verdict.
      const timer = setTimeout(() => setImmediate(expire), call.timeoutMs)
      calls.set(number, { ...call, settle })
    })
  }

  /** What is sent in one turn of the event loop wakes the process once. */
  #send(message: ToWorker): void {
    if (this.#unsent === '') process.nextTick(this.#flush)
    this.#unsent += `${this.#encode(message)}\n`
  }

  readonly #flush = (): void => {
    if (!this.#killed && this.#input?.writable) this.#input.write(this.#unsent)
    this.#unsent = ''
  }

  #receive(line: string): void {
    const parsed = parseJson(line)
    // A launcher or a start-up script may print before the worker has taken the stream over.
    if (!isObject(parsed) || !('passband' in parsed)) return this.#printed(Buffer.from(`${line}\n`))
    const message = parsed.passband as FromWorker
    if (message.type === 'tool') return void this.#answer(message)
    if (message.type === 'late') return this.#onLateCall?.(message.case_id, message.name)
    if (message.type === 'declined') this.#mayQueue = false
    this.#quickStreak = message.type === 'returned' && message.ms < QUICK_MS ? this.#quickStreak + 1 : 0
    if (message.type === 'threw' && message.fatal) this.#end(message)
    else if (message.call === undefined) this.#calls.answer(message)
    else this.#overlapping?.get(message.call)?.settle(message)
  }

  async #answer({ id, name, args, call }: Extract<FromWorker, { type: 'tool' }>): Promise<void> {
    try {
      const world = (call === undefined ? this.#calls.running : this.#overlapping?.get(call))?.world
      if (!world) throw new Error('The run has ended.')
      this.#send({ type: 'answer', id, value: await world.tool(name, args) })
    } catch (error) {
      this.#send({ type: 'answer', id, error: toolError(error) })
    }
  }

  #printed(chunk: Buffer): void {
    this.#quickStreak = 0
    this.#tail.add(chunk)
    if (this.#tail.bytes > FLOOD_BYTES * (this.#overlapping ? this.#lastCall : 1)) this.#stop(FLOODED)
  }

  #stop(message: string): void {
    this.#end({ type: 'stopped', message })
  }

  #end(answer: Answer): void {
    this.alive = false
    this.#killed = true
    this.#process.kill()
    this.#calls.answer(answer)
    for (const call of this.#overlapping?.values() ?? []) call.settle(answer)
    while (this.#calls.running) this.#calls.answer({ type: 'declined' })
  }

  async #failure(answer: Answer, prefix = ''): Promise<FaultError> {
    await outputSettled()
    this.#signal.throwIfAborted()
    const thrown: Thrown | undefined = answer.type === 'threw' ? answer.error : undefined
    const printed = this.#tail.text()
    const detail = [thrown?.trace, printed && `It printed:\n${printed}`].filter(Boolean).join('\n\n')
    const message =
      answer.type === 'stopped' ? answer.message : (thrown?.message ?? 'The process answered out of turn.')
    return new FaultError(prefix + message, { detail, thrown })
  }
}

/** A new worker with this function loaded. Throws as `Worker.load` does. */
export async function loadedWorker(options: WorkerOptions, ref: FunctionRef, timeoutMs: number): Promise<Worker> {
  const worker = new Worker(options)
  try {
    await worker.load(ref, timeoutMs)
    return worker
  } catch (error) {
    await worker.close()
    throw error
  }
}
