import { AsyncLocalStorage } from 'node:async_hooks'
import diagnostics from 'node:diagnostics_channel'
import http from 'node:http'
import { syncBuiltinESMExports } from 'node:module'

type Marks = Record<string, string> | undefined

/**
 * Runs that share a process share the gateway's address. So each request to it is given the headers of the run that
 * makes it, in `fetch` and in `node:http`. Returns the function that does a run's work.
 */
export function markRequests(station: string): <Value>(marks: Marks, work: () => Value) => Value {
  const runs = new AsyncLocalStorage<Marks>()
  const { host, pathname } = new URL(station)
  const marksFor = (path: string): [string, string][] =>
    path.startsWith(pathname) ? Object.entries(runs.getStore() ?? {}) : []

  // Every copy of undici reports here, the one inside `fetch` too.
  diagnostics.subscribe('undici:request:create', (message) => {
    const { request } = message as {
      request: { origin: string | URL; path: string; addHeader(name: string, value: string): void }
    }
    if (String(request.origin).includes(host))
      for (const [name, value] of marksFor(request.path)) request.addHeader(name, value)
  })
  const { request } = http
  http.request = (...args: unknown[]) => {
    const made = request(...(args as Parameters<typeof request>))
    if (!made.headersSent) for (const [name, value] of marksFor(made.path)) made.setHeader(name, value)
    return made
  }
  syncBuiltinESMExports()
  return (marks, work) => runs.run(marks, work)
}
