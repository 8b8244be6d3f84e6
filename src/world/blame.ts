import type { Fault } from '../domain/run.ts'
import { isTransient, transientFailure } from './gateway/exchange.ts'
import type { Gateway } from './gateway/gateway.ts'
import type { MadeCall } from './tools/tool-desk.ts'

/**
 * Whose fault it was. An application that dies of a simulated 429 has crashed, and trying again would hide that. One
 * that dies of a provider's real 429 has not, although its exit code or its exception may not say so.
 */
export function blame(fault: Fault, calls: MadeCall[], gateway: Gateway | undefined): Fault {
  const last = gateway?.exchanges.at(-1)
  const live = gateway?.source === 'live'
  const lastLiveAt = live && last ? last.at : -1
  const failures = calls.filter(({ at, failure }) => failure && at > lastLiveAt).flatMap(({ failure }) => failure ?? [])

  if (fault.kind === 'transient') {
    const told = `${fault.message}\n${fault.detail ?? ''}`
    // Over HTTP, the application's own client words the error.
    const ofTool = failures.some(
      ({ error, overHttp }) => told.includes(error.message) || (overHttp && error.status >= 429),
    )
    const ofModel = !live && last !== undefined && isTransient(last)
    return ofTool || ofModel ? { ...fault, kind: 'crash' } : fault
  }

  const wentOn = calls.some(({ at }) => at > lastLiveAt)
  const cause = fault.kind === 'crash' && live && last && !wentOn && transientFailure(last)
  return cause ? { ...fault, kind: 'transient', message: `The model's provider ${cause}. ${fault.message}` } : fault
}
