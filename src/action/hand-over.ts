import { UsageError } from '../domain/problem.ts'
import { code } from '../domain/text.ts'
import { artifactFault } from '../github/run-artifacts.ts'
import type { Step } from './step.ts'
import { unlessCancelled } from './unless-cancelled.ts'

/** A call of the artifact service that shards and their merge cannot do without. `what` ends "Passband could not". */
export async function handOver<T>({ host }: Step, what: string, call: () => Promise<T>): Promise<T> {
  try {
    return await unlessCancelled(host.signal, call)
  } catch (error) {
    host.signal.throwIfAborted()
    throw new UsageError({
      message: `Passband could not ${what}: ${code(artifactFault(error))}.`,
      remedy:
        'Shards hand their runs over as artifacts. Free some storage if the quota is full, and run the failed jobs again.',
    })
  }
}
