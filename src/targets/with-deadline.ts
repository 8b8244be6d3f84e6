import { FaultError, formatDuration } from '../processes/fault-error.ts'

interface Deadline {
  timeoutMs: number
  job: AbortSignal
  /** Names the server. */
  waitingFor: () => string
}

/** Does work that can be aborted, within a timeout and for as long as the job lasts. */
export async function withDeadline<Value>(
  { timeoutMs, job, waitingFor }: Deadline,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  job.throwIfAborted()
  const controller = new AbortController()
  const cancel = (): void => controller.abort(job.reason)
  const timer = setTimeout(
    () =>
      controller.abort(new FaultError(`Timed out after ${formatDuration(timeoutMs)}, waiting for ${waitingFor()}.`)),
    timeoutMs,
  )
  job.addEventListener('abort', cancel)
  try {
    return await work(controller.signal)
  } catch (error) {
    throw controller.signal.aborted ? controller.signal.reason : error
  } finally {
    clearTimeout(timer)
    job.removeEventListener('abort', cancel)
  }
}
