import { FaultError, timedOut } from '../processes/fault-error.ts'

/** Does work that can be aborted, within a timeout and for as long as the job lasts. */
export async function withDeadline<Value>(
  timeoutMs: number,
  job: AbortSignal,
  work: (signal: AbortSignal) => Promise<Value>,
): Promise<Value> {
  job.throwIfAborted()
  const controller = new AbortController()
  const cancel = (): void => controller.abort(job.reason)
  const timer = setTimeout(() => controller.abort(new FaultError(timedOut(timeoutMs))), timeoutMs)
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
