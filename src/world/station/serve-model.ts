import { callsNoModel } from '../calls-no-model.ts'
import type { Provider } from '../../domain/world.ts'
import { providerError } from '../gateway/provider-error.ts'
import { failureOf, forward, routeOf } from '../gateway/upstream.ts'
import { usesGateway, type Job } from '../stage.ts'
import { runOf, type Caller } from './caller.ts'
import type { Visit } from './loopback-server.ts'

/** A request for a provider. `rest` follows the base URL; SDKs differ on which of the two holds the version. */
export async function serveModel(
  provider: Provider,
  rest: string,
  visit: Visit,
  caller: Caller,
  job: Job,
): Promise<Response> {
  const world = runOf(caller)
  const known = typeof world !== 'string'
  // A process may call out while it starts, but not if one of its cases was promised that nothing is live.
  const starting = caller.worlds.length === 0 && !caller.cases.some((testCase) => callsNoModel(testCase, job.record))
  const testCase = known ? world.case : caller.cases.find((served) => starting && usesGateway(served, job.record))
  if (!testCase) return providerError(provider, 400, `Passband: ${known ? '' : world}`)

  const path = provider === 'openai' || provider === 'anthropic' ? rest.replace(/^\/v1(?=\/)/, '') : rest
  const request = { ...visit, provider, path, ...routeOf(provider, { ...visit, path }, testCase, job.host) }
  try {
    // A case without a gateway may share its process with one that has one.
    const watched = known && usesGateway(testCase, job.record)
    if (!watched && request.refusal !== undefined) return providerError(provider, 400, `Passband: ${request.refusal}`)
    return await (watched ? world.askModel(request) : forward(request, job.send, job.host.signal))
  } catch (error) {
    return providerError(provider, 502, `Passband could not reach the provider: ${job.redactor.text(failureOf(error))}`)
  }
}
