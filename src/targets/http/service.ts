import { setTimeout as sleep } from 'node:timers/promises'
import { UsageError } from '../../domain/problem.ts'
import { code } from '../../domain/text.ts'
import { FaultError, formatDuration } from '../../processes/fault-error.ts'
import { startShell } from '../../processes/shell.ts'
import { outputSettled, type Command, type Exit } from '../../processes/start-process.ts'
import type { TargetContext } from '../target.ts'
import { withDeadline } from '../with-deadline.ts'
import type { HttpOptions } from './options.ts'
import { isSuccess } from './read-response.ts'
import { addressOf, type Transport } from './transport.ts'

export interface Service {
  /** Set once its command has ended. */
  exit?: Exit
  log(): string | undefined
  stop(): Promise<void>
}

const POLL_MS = 50
const PROBE_MS = 5000
/** A cancelled job has seven seconds in all. */
const STOP_GRACE_MS = 3000

function launch(command: Command, env: Record<string, string>, { host, cwd }: TargetContext): Service {
  // A service may need a moment to stop what it runs, such as containers, so cancelling does not kill it outright.
  const started = startShell(command, { cwd, env }, { ...host, signal: new AbortController().signal })
  let stopping: Promise<void> | undefined
  const service: Service = {
    log() {
      const printed = started.tail.text()
      const ended = service.exit?.code === 0 ? undefined : service.exit && `The service ${service.exit.how}.`
      return [ended, printed && `The service printed:\n${printed}`].filter(Boolean).join('\n') || undefined
    },
    stop: () => (stopping ??= started.stop(STOP_GRACE_MS)),
  }
  void started.exited.then(outputSettled).then(async () => (service.exit = await started.exited))
  host.signal.addEventListener('abort', () => void service.stop(), { once: true })
  return service
}

function probeUrl({ url, ready = '/' }: HttpOptions): URL {
  const probe = URL.parse(ready, URL.parse(url.replace(/\{\{.*/s, ''))?.origin)
  if (probe && /^https?:$/.test(probe.protocol)) return probe
  throw new UsageError({
    message: "The target's `ready` is not an HTTP address.",
    remedy: 'Try: ready: http://127.0.0.1:8000/health',
  })
}

/** Launches the service if there is a `start`, and waits until it is ready. Throws a `FaultError` if it never is. */
export async function startService(
  options: HttpOptions,
  env: Record<string, string>,
  transport: Transport,
  context: TargetContext,
): Promise<Service | undefined> {
  const { start, ready, ready_timeout: timeoutMs = 60_000 } = options
  const { signal } = context.host
  const url = probeUrl(options)
  const statusNow = (): Promise<number | undefined> =>
    withDeadline({ timeoutMs: PROBE_MS, job: signal, waitingFor: () => addressOf(url) }, (probe) =>
      transport.send({ url, method: 'GET', headers: {} }, probe),
    ).then(
      ({ status }) => status,
      () => undefined,
    )

  // The old process would answer in the new one's place, and the runs would test another commit.
  if (start && (await statusNow()) !== undefined) {
    throw new FaultError(
      `Something answers at ${code(url.origin)} before \`start\` has run. Stop it, or use another port.`,
    )
  }
  const service = start ? launch(start, env, context) : undefined
  try {
    const deadline = performance.now() + timeoutMs
    for (;;) {
      const status = await statusNow()
      if (status !== undefined && (ready === undefined || isSuccess(status))) return service
      const detail = service?.log()
      // A command that ends well may have left the service running in the background.
      if (service?.exit && service.exit.code !== 0)
        throw new FaultError(`The service ${service.exit.how} before it was ready.`, { detail })
      if (performance.now() > deadline) {
        const last = status === undefined ? 'did not answer' : `still answered ${status}`
        throw new FaultError(
          `${code(addressOf(url))} ${last} after ${formatDuration(timeoutMs)}, the target's \`ready_timeout\`.`,
          { detail },
        )
      }
      await sleep(POLL_MS, undefined, { signal })
    }
  } catch (error) {
    await service?.stop()
    throw error
  }
}
