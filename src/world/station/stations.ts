import { randomUUID } from 'node:crypto'
import { unescape } from 'node:querystring'
import type { Case } from '../../domain/case.ts'
import { asText, jsonText, parseJson } from '../../domain/json.ts'
import { type Provider, PROVIDERS } from '../../domain/world.ts'
import type { AttemptWorld } from '../attempt-world.ts'
import { callsNoModel } from '../calls-no-model.ts'
import { providerError } from '../gateway/provider-error.ts'
import { failureOf, forward, routeOf } from '../gateway/upstream.ts'
import { type SharedWorld, usesGateway } from '../stage.ts'
import { ToolError } from '../tools/tool-error.ts'
import type { Station, Worlds } from '../world-types.ts'
import { type Caller, RUN_HEADER, runOf, runOfCall, toolsOf, WORLD_HEADER } from './caller.ts'
import { listenOnLoopback, refusal, type Visit } from './loopback-server.ts'
import { stationEnv } from './station-env.ts'

export interface Stations {
  open(cases: Case[]): Station
  close(): Promise<void>
}

/** One server for the whole job. Each station, and each run of a service, has a path on it that cannot be guessed. */
export async function openStations(job: SharedWorld, calledLate: Worlds['calledLate']): Promise<Stations> {
  const callers = new Map<string, Caller>()

  const server = await listenOnLoopback(async (visit) => {
    const [, address = '', rest = ''] = /^\/([^/?]*)(.*)$/s.exec(visit.path) ?? []
    // A late request of a run that has ended must not be taken for one of the next run's.
    const caller = callers.has(address) ? callers.get(visit.headers.get(RUN_HEADER) ?? address) : undefined
    return caller ? route(rest, visit, caller, job) : refusal(404, 'no_run', 'There is no run at this address.')
  })

  /** It outlives its runs, so that a call that comes too late is known, and whose it is. */
  function callerFor(cases: Case[]): Caller & { serve(world: AttemptWorld): void } {
    let repliedCase: string | undefined
    return {
      cases,
      worlds: [],
      calledLate: (tool) => repliedCase !== undefined && calledLate(repliedCase, tool),
      serve(world) {
        if (this.worlds.includes(world)) return
        this.worlds = [...this.worlds, world]
        world.onEnd.push(() => {
          this.worlds = this.worlds.filter((other) => other !== world)
          repliedCase = world.replied ? world.case.id : undefined
        })
      },
    }
  }

  function open(cases: Case[]): Station {
    const address = randomUUID()
    const caller = callerFor(cases)
    callers.set(address, caller)

    function admit(world: AttemptWorld): Record<string, string> {
      const id = randomUUID()
      const own = callerFor(cases)
      callers.set(id, own)
      own.serve(world)
      caller.serve(world)
      // With no cases, it reaches no model.
      world.onEnd.push(() => (own.cases = []))
      return { [RUN_HEADER]: id, [WORLD_HEADER]: `${server.url}/${id}` }
    }

    return {
      env: stationEnv(`${server.url}/${address}`, cases, job.host, job.record),
      attach(world) {
        caller.worlds = []
        if (world) caller.serve(world as AttemptWorld)
      },
      admit: (world) => admit(world as AttemptWorld),
      close: async () => void callers.delete(address),
    }
  }

  return { open, close: () => server.close() }
}

async function route(rest: string, visit: Visit, caller: Caller, job: SharedWorld): Promise<Response> {
  const [, name, endpoint = ''] = /^\/(\w+)(\/.*)$/s.exec(rest) ?? []
  const provider = PROVIDERS.find((known) => known === name)
  if (provider && caller.cases.some((served) => usesGateway(served, job.record))) {
    return serveModel(provider, endpoint, visit, caller, job)
  }
  const path = rest.replace(/\/?(\?.*)?$/s, '')
  if (path === '/mcp') return (await import('./serve-mcp.ts')).serveMcp(visit, caller)
  if (visit.method === 'POST' && path.startsWith('/tools/')) {
    return serveTool(unescape(path.slice('/tools/'.length)), visit, caller)
  }
  if (caller.cases.length === 0) return refusal(404, 'no_run', 'This run has ended.')
  if (visit.method === 'GET' && path === '/tools') return Response.json(toolsOf(caller))
  if (visit.method === 'GET' && path === '/now') {
    const world = runOf(caller)
    return typeof world === 'string' ? refusal(400, 'no_run', world) : Response.json(world.now())
  }
  return refusal(
    404,
    'not_found',
    'Use GET /tools, POST /tools/NAME, GET /now or /mcp. The model needs `gateway: true`.',
  )
}

/** A request for a provider. `rest` follows the base URL; SDKs differ on which of the two holds the version. */
async function serveModel(
  provider: Provider,
  rest: string,
  visit: Visit,
  caller: Caller,
  job: SharedWorld,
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

/** `POST /tools/NAME`, with the arguments as its body. */
async function serveTool(name: string, visit: Visit, caller: Caller): Promise<Response> {
  const world = runOfCall(caller, name)
  if (typeof world === 'string') return refusal(400, 'no_run', world)
  const text = Buffer.from(visit.bytes).toString()
  // A body that is not JSON is still a call that was made, and enters the trace as text.
  const args = text.trim() === '' ? {} : (parseJson(text) ?? text)
  try {
    const { result, malformed } = await world.tools.call(name, args, true)
    const body = malformed ? asText(result) : jsonText(result)
    return new Response(body, { headers: { 'content-type': 'application/json' } })
  } catch (error) {
    if (!(error instanceof ToolError)) throw error
    return refusal(error.status, error.code, error.message)
  }
}
