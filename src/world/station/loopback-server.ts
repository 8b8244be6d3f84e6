import http from 'node:http'
import http2 from 'node:http2'
import net from 'node:net'
import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import type { ReadableStream } from 'node:stream/web'
import { LIMITS } from '../../domain/limits.ts'
import { messageOf } from '../../domain/problem.ts'

type Incoming = http.IncomingMessage | http2.Http2ServerRequest
type Outgoing = http.ServerResponse | http2.Http2ServerResponse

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
  const listener = (request: Incoming, response: Outgoing): void =>
    // A stream that breaks off must look broken to the client too.
    void serve(request, response, answer).catch((error: Error) => response.destroy(error))
  // Closing an idle connection races with a client that is about to use it again.
  const plain = http.createServer({ keepAliveTimeout: 0 }, listener)
  // Amazon's JavaScript client speaks HTTP/2 without asking first.
  const second = http2.createServer(listener)
  const sockets = new Set<net.Socket>()
  const server = net.createServer({ noDelay: true }, (socket) => {
    sockets.add(socket.on('error', () => {}).on('close', () => sockets.delete(socket)))
    socket.once('readable', () => {
      const start = socket.read() as Buffer | null
      if (!start) return
      socket.unshift(start)
      ;(start.toString('latin1', 0, 4) === 'PRI ' ? second : plain).emit('connection', socket)
    })
  })
  await new Promise<void>((resolve, reject) => server.once('error', reject).listen(0, '127.0.0.1', resolve))
  server.unref()
  return {
    url: `http://127.0.0.1:${(server.address() as net.AddressInfo).port}`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve())
        for (const socket of sockets) socket.destroy()
      }),
  }
}

async function serve(
  request: Incoming,
  response: Outgoing,
  answer: (visit: Visit) => Promise<Response>,
): Promise<void> {
  const gone = new AbortController()
  response.once('close', () => response.writableEnded || gone.abort())
  const bytes = await bodyOf(request)
  const { method = 'GET', url: path = '/' } = request
  const reply = bytes
    ? await answer({ method, path, headers: headersOf(request), bytes, signal: gone.signal }).catch((error: unknown) =>
        refusal(500, 'error', messageOf(error)),
      )
    : refusal(413, 'too_large', `A request may have ${LIMITS.fileBytes / 2 ** 20} MiB at most.`)

  response.statusCode = reply.status
  for (const [name, value] of reply.headers) response.appendHeader(name, value)
  if (!reply.body) return void response.end()
  if ('flushHeaders' in response) response.flushHeaders()
  await pipeline(Readable.fromWeb(reply.body as ReadableStream), response)
}

function headersOf({ rawHeaders: raw }: Incoming): Headers {
  const names = raw.map((name, at) => (at % 2 === 0 && !name.startsWith(':') ? name : undefined))
  return new Headers(names.flatMap((name, at): [string, string][] => (name ? [[name, raw[at + 1]!]] : [])))
}

/** `undefined` if it is too large. */
async function bodyOf(request: Incoming): Promise<Uint8Array<ArrayBuffer> | undefined> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of request as AsyncIterable<Buffer>) {
    size += chunk.length
    if (size <= LIMITS.fileBytes) chunks.push(chunk)
  }
  return size <= LIMITS.fileBytes ? Buffer.concat(chunks) : undefined
}
