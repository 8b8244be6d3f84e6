import http from 'node:http'
import https from 'node:https'
import { promisify } from 'node:util'
import zlib from 'node:zlib'
import type { Host } from '../../domain/host.ts'
import { LIMITS } from '../../domain/limits.ts'
import { proxyFetch, proxyFor } from '../../models/proxy-fetch.ts'
import { FaultError, REPLY_TOO_LARGE } from '../../processes/fault-error.ts'

export interface HttpRequest {
  url: URL
  method: string
  headers: Record<string, string>
  body?: string | undefined
}

export interface HttpResponse {
  status: number
  /** With names in lower case. */
  headers: Record<string, string>
  cookies: string[]
  text: string
}

export interface Transport {
  /** Reads the whole response, up to the limit on a reply. It follows no redirect. */
  send(request: HttpRequest, signal: AbortSignal): Promise<HttpResponse>
  close(): void
}

const DECOMPRESS = new Map([
  ['gzip', promisify(zlib.gunzip)],
  ['deflate', promisify(zlib.inflate)],
  ['br', promisify(zlib.brotliDecompress)],
])

async function bytesOf(body: AsyncIterable<Uint8Array> | null): Promise<Buffer> {
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of body ?? []) {
    size += chunk.length
    if (size > LIMITS.replyBytes) throw new FaultError(REPLY_TOO_LARGE)
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

function textOf(bytes: Buffer, contentType = ''): string {
  const isLatin = /charset="?(iso-8859-1|latin1)/i.test(contentType)
  return bytes.toString(isLatin ? 'latin1' : 'utf8').replace(/^\uFEFF/, '')
}

async function readResponse(response: http.IncomingMessage): Promise<HttpResponse> {
  const { 'set-cookie': cookies = [], ...headers } = response.headers
  const sent = await bytesOf(response)
  const decompress = DECOMPRESS.get(headers['content-encoding'] ?? '')
  const bytes = await (decompress?.(sent, { maxOutputLength: LIMITS.replyBytes }).catch(
    (error: NodeJS.ErrnoException) => {
      throw error.code === 'ERR_BUFFER_TOO_LARGE' ? new FaultError(REPLY_TOO_LARGE) : error
    },
  ) ?? sent)
  return {
    status: response.statusCode!,
    headers: headers as Record<string, string>,
    cookies,
    text: textOf(bytes, headers['content-type']),
  }
}

/** Node's own client takes a fraction of the time of `fetch`, and has no timeout of its own to cut a long run short. */
function directTransport(): Transport {
  const plain = new http.Agent({ keepAlive: true, timeout: 4000 })
  const secure = new https.Agent({ keepAlive: true, timeout: 4000 })
  return {
    send: ({ url, method, headers, body }, signal) =>
      new Promise((resolve, reject) => {
        const [client, agent] = url.protocol === 'https:' ? [https, secure] : [http, plain]
        const request = client.request(url, { method, headers, agent }, (response) =>
          readResponse(response).then(resolve, reject),
        )
        signal.addEventListener('abort', () => request.destroy(new Error('Aborted')))
        request.on('error', reject).end(body)
      }),
    close() {
      plain.destroy()
      secure.destroy()
    },
  }
}

function proxyTransport(host: Host): Pick<Transport, 'send'> {
  const fetchThrough = proxyFetch(host)
  return {
    async send({ url, ...request }, signal) {
      const response = await fetchThrough(url.href, { ...request, signal, redirect: 'manual' })
      const { 'set-cookie': _, ...headers } = Object.fromEntries(response.headers)
      const text = textOf(await bytesOf(response.body as AsyncIterable<Uint8Array> | null), headers['content-type'])
      return { status: response.status, headers, cookies: response.headers.getSetCookie(), text }
    },
  }
}

export function openTransport(host: Host): Transport {
  const [direct, proxied] = [directTransport(), proxyTransport(host)]
  return {
    send: (request, signal) => (proxyFor(request.url, host.env) ? proxied : direct).send(request, signal),
    close: () => direct.close(),
  }
}

/** An address as messages show it, without its credentials and query. */
export function addressOf(url: URL): string {
  return url.origin + url.pathname
}
