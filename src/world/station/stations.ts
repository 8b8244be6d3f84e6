import { randomUUID } from 'node:crypto'
import { unescape } from 'node:querystring'
import type { Case } from '../../domain/case.ts'
import { PROVIDERS } from '../../domain/world.ts'
import type { AttemptWorld } from '../attempt-world.ts'
import { usesGateway, type Job } from '../stage.ts'
import type { Station, Worlds } from '../world-types.ts'
import { RUN_HEADER, runOf, toolsOf, WORLD_HEADER, type Caller } from './caller.ts'
import { listenOnLoopback, refusal, type Visit } from './loopback-server.ts'
import { serveModel } from './serve-model.ts'
import { serveTool } from './serve-tool.ts'
import { stationEnv } from './station-env.ts'

export interface Stations {
  open(cases: Case[]): Station
  close(): Promise<void>
}

/** One server for the whole job. Each station, and each run of a service, has a path on it that cannot be guessed. */
export async function openStations(job: Job, calledLate: Worlds['calledLate']): Promise<Stations> {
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

async function route(rest: string, visit: Visit, caller: Caller, job: Job): Promise<Response> {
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
