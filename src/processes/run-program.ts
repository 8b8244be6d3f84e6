import { LIMITS } from '../domain/limits.ts'
import { REPLY_TOO_LARGE, timedOut } from './fault-error.ts'
import { FLOOD_BYTES, FLOODED, OutputTail } from './output-tail.ts'
import { outputSettled, startProcess, type Exit, type ProcessOptions } from './start-process.ts'

export interface Finished {
  exit: Exit
  /** Why it was killed, if it was. */
  stopped?: string | undefined
  stdout: string
  stderrTail: string
  leftProcesses: boolean
  ms: number
}

/** A process that it left behind may hold its output open for ever. */
const DRAIN_MS = 200

/** Runs a program with this input to its end, within the limits on time and output. */
export async function runProgram(
  argv: string[],
  input: string,
  options: ProcessOptions & { timeoutMs: number },
): Promise<Finished> {
  const started = startProcess(argv, 'pipe', options)
  const startedAt = performance.now()
  const { stdin, stdout, stderr } = started.child
  const closed = new Promise((resolve) => started.child.on('close', resolve))
  const chunks: Buffer[] = []
  const tail = new OutputTail()
  let bytes = 0
  let stopped: string | undefined

  function stop(why: string): void {
    stopped ??= why
    started.kill()
  }

  stdout?.on('data', (chunk: Buffer) => {
    bytes += chunk.length
    if (bytes > LIMITS.replyBytes) stop(REPLY_TOO_LARGE)
    else chunks.push(chunk)
  })
  stderr?.on('data', (chunk: Buffer) => {
    tail.add(chunk)
    if (tail.bytes > FLOOD_BYTES) stop(FLOODED)
  })
  stdin?.end(input)

  let timer = setTimeout(() => stop(timedOut(options.timeoutMs)), options.timeoutMs)
  const exit = await started.exited
  const ms = performance.now() - startedAt
  clearTimeout(timer)
  await Promise.race([closed, new Promise((resolve) => (timer = setTimeout(resolve, DRAIN_MS))).then(outputSettled)])
  clearTimeout(timer)
  // Other runs may be using a daemon that this one started, as the clients of Gradle or Bazel do.
  const leftProcesses = started.kill({ spareDaemons: true })
  await started.stop(0)
  options.signal.throwIfAborted()
  return { exit, stopped, stdout: Buffer.concat(chunks).toString(), stderrTail: tail.text(), leftProcesses, ms }
}
