import http from 'node:http'
import type { AddressInfo } from 'node:net'
import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import type { ReadableStream } from 'node:stream/web'
import { LIMITS } from '../../domain/limits.ts'
import { messageOf } from '../../domain/problem.ts'

/** A request, read to its end. */
export interface Visit {
  method: string
  /** With the query. */
  path: string
  headers: Headers
  bytes: Uint8Array<ArrayBuffer>
  /** Aborts if the client goes away. */
  signal: AbortSignal
}

export interface LoopbackServer {
  url: string
  close(): Promise<void>
}

export function refusal(status: number, code: string, message: string): Response {
  return Response.json({ error: { code, message } }, { status })
}

export async function listenOnLoopback(answer: (visit: Visit) => Promise<Response>): Promise<LoopbackServer> {
  const server = http.createServer((request, response) => {
    // A stream that breaks off must look broken to the client too.
    serve(request, response, answer).catch(() => response.destroy())
  })
  // Closing an idle connection races with a client that is about to use it again.
  server.keepAliveTimeout = 0
  await new Promise<void>((resolve, reject) => server.once('error', reject).listen(0, '127.0.0.1', resolve))
  server.unref()
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => new Promise((resolve) => server.close(() => resolve()).closeAllConnections()),
  }
}

async function serve(
  request: http.IncomingMessage,
  response: http.ServerResponse,
  answer: (visit: Visit) => Promise<Response>,
): Promise<void> {
  const gone = new AbortController()
  response.once('close', () => response.writableFinished || gone.abort())
  const bytes = await bodyOf(request)
  const { method = 'GET', url: path = '/' } = request
  const reply = bytes
    ? await answer({ method, path, headers: headersOf(request), bytes, signal: gone.signal }).catch((error: unknown) =>
        refusal(500, 'error', messageOf(error)),
      )
    : refusal(413, 'too_large', `A request may have ${LIMITS.fileBytes / 2 ** 20} MiB at most.`)

  response.writeHead(reply.status, [...reply.headers].flat())
  if (!reply.body) return void response.end()
  response.flushHeaders()
  await pipeline(Readable.fromWeb(reply.body as ReadableStream), response)
}

function headersOf(request: http.IncomingMessage): Headers {
  const entries = Object.entries(request.headersDistinct)
  return new Headers(entries.flatMap(([name, values = []]) => values.map((value): [string, string] => [name, value])))
}

/** `undefined` if it is too large. */
async function bodyOf(request: http.IncomingMessage): Promise<Uint8Array<ArrayBuffer> | undefined> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of request as AsyncIterable<Buffer>) {
    size += chunk.length
    if (size <= LIMITS.fileBytes) chunks.push(chunk)
  }
  return size <= LIMITS.fileBytes ? Buffer.concat(chunks) : undefined
}
