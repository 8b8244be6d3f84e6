import path from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import type { Thrown } from '../protocol.ts'
import { SimulatedFault } from './world-stubs.ts'

type Link = Record<string, unknown>

const CONNECTION_CODES = new Set(['ECONNREFUSED', 'ECONNRESET', 'UND_ERR_SOCKET'])
const RETRY_HEADERS = ['retry-after', 'retry-after-ms']
const MAX_LINKS = 10

const isLink = (value: unknown): value is Link => typeof value === 'object' && value !== null

/** An error and those that it wraps, outermost first. */
function chainOf(error: unknown): Link[] {
  const chain = new Set([error].filter(isLink))
  for (const link of chain) {
    const inner = [link.cause, link.error, link.lastError, ...(Array.isArray(link.errors) ? link.errors : [])]
    for (const next of inner.filter(isLink)) if (chain.size < MAX_LINKS) chain.add(next)
  }
  return [...chain]
}

function statusOf(link: Link): number | undefined {
  const holders = [link, link.response, link.$metadata].filter(isLink)
  const candidates = holders.flatMap((holder) => [
    holder.status,
    holder.statusCode,
    holder.status_code,
    holder.httpStatusCode,
  ])
  return candidates.map(Number).find((status) => Number.isInteger(status) && status >= 100 && status < 600)
}

function retryHeaders(link: Link): Record<string, string> {
  const headers = [link.headers, link.responseHeaders, (link.response as Link | undefined)?.headers].find(isLink) ?? {}
  const entries = Symbol.iterator in headers ? [...(headers as Iterable<[string, unknown]>)] : Object.entries(headers)
  const named = entries.map(([name, value]) => [name.toLowerCase(), String(value)] as const)
  return Object.fromEntries(named.filter(([name]) => RETRY_HEADERS.includes(name)))
}

function urlOf(link: Link): string | undefined {
  const { remoteAddress, remotePort } = Object(link.socket) as { remoteAddress?: string; remotePort?: number }
  const host = remoteAddress?.includes(':') ? `[${remoteAddress}]` : remoteAddress
  const urls = [link, link.response, link.config].filter(isLink).map(({ url }) => url)
  return urls.find((url) => typeof url === 'string') ?? (host && `tcp://${host}:${remotePort}`)
}

function headline(error: unknown): string {
  if (!isLink(error)) return `Threw ${String(error)}`
  if (typeof error.message !== 'string') return `Threw ${JSON.stringify(error)}`
  return [error.name, error.message || error.code].filter(Boolean).map(String).join(': ')
}

function userFrames(link: Link): string[] {
  const runtime = path.dirname(process.argv[1]!)
  const ours = [path.join(runtime, 'child.js'), path.join(runtime, 'chunks')].flatMap((file) => [
    file,
    pathToFileURL(file).href,
  ])
  const frames = (typeof link.stack === 'string' ? link.stack : '')
    .split('\n')
    .filter((line) => /^\s+at .*:\d+:\d+\)?$/.test(line) && !/[( ]node:/.test(line))
    .filter((line) => !ours.some((file) => line.includes(file)))
  const own = frames.filter((line) => !line.includes('node_modules'))
  return own.length > 0 ? own : frames.slice(0, 3)
}

/** The stack of a syntax error starts with its file, its line and a caret. */
function placeOf({ stack }: Link): string[] {
  const place = typeof stack === 'string' ? /^\S.*:\d+\n.*\n[ \t^]*(?=\n+SyntaxError)/.exec(stack)?.[0] : undefined
  return place ? [place.trimEnd()] : []
}

function traceOf(chain: Link[]): string {
  return chain
    .map((link) => [headline(link), ...placeOf(link), ...userFrames(link)].join('\n'))
    .join('\nCaused by ')
    .replaceAll(/file:\/\/\/[^\s)]+/g, (url) => fileURLToPath(url))
    .replaceAll(process.cwd() + path.sep, '')
}

function describe(error: unknown): Thrown {
  const chain = chainOf(error)
  const thrown = { message: headline(error), trace: traceOf(chain.filter((link, at) => at === 0 || 'stack' in link)) }
  if (chain.some((link) => link instanceof SimulatedFault)) return thrown
  const answered = chain.find((link) => statusOf(link) !== undefined)
  const refused = chain.findLast((link) => CONNECTION_CODES.has(link.code as string))
  return {
    ...thrown,
    url: chain.map(urlOf).find(Boolean),
    codes: chain.flatMap(({ name, type, code }) => [name, type, code]).filter((word) => typeof word === 'string'),
    ...(answered && { status: statusOf(answered), headers: retryHeaders(answered) }),
    ...(refused && { connection: String(refused.message || refused.code) }),
  }
}

/** What the parent needs to show an error, and to tell a transient one from a crash. */
export function describeError(error: unknown): Thrown {
  try {
    return describe(error)
  } catch {
    return { message: error instanceof Error ? error.message : 'Threw a value that cannot be shown.' }
  }
}
