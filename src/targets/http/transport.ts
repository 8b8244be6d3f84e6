import { unescape } from 'node:querystring'
import { promisify } from 'node:util'
import zlib from 'node:zlib'
import { legacyHookDecode, normalizeEncoding } from '@exodus/bytes/encoding.js'
import type { Host } from '../../domain/host.ts'
import { LIMITS } from '../../domain/limits.ts'
import { httpClient } from '../../models/proxy-fetch.ts'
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

async function bytesOf(body: AsyncIterable<Uint8Array>): Promise<Buffer> {
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of body) {
    size += chunk.length
    if (size > LIMITS.replyBytes) throw new FaultError(REPLY_TOO_LARGE)
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

function textOf(bytes: Buffer, contentType = ''): string {
  const charset = /charset="?([\w-]+)/i.exec(contentType)?.[1] ?? ''
  return legacyHookDecode(bytes, normalizeEncoding(charset) ?? 'utf-8')
}

async function unpacked(sent: Buffer, encoding = ''): Promise<Buffer> {
  const tooLarge = (error: NodeJS.ErrnoException): never => {
    throw error.code === 'ERR_BUFFER_TOO_LARGE' ? new FaultError(REPLY_TOO_LARGE) : error
  }
  return DECOMPRESS.get(encoding)?.(sent, { maxOutputLength: LIMITS.replyBytes }).catch(tooLarge) ?? sent
}

/** `request` takes a fraction of the time of `fetch`. */
export async function openTransport(host: Host): Promise<Transport> {
  const { undici, dispatcher } = await httpClient(host)
  return {
    async send({ url, headers: own, ...request }, signal) {
      const login =
        url.username && `Basic ${Buffer.from(unescape(`${url.username}:${url.password}`)).toString('base64')}`
      const sent = { ...(login && { authorization: login }), ...own }
      const response = await undici.request(url, { ...request, headers: sent, signal, dispatcher })
      const { 'set-cookie': cookies = [], ...others } = response.headers
      const headers = Object.fromEntries(
        Object.entries(others).map(([name, value]) => [name, [value].flat().join(', ')]),
      )
      const bytes = await unpacked(await bytesOf(response.body), headers['content-encoding'])
      return {
        status: response.statusCode,
        headers,
        cookies: [cookies].flat(),
        text: textOf(bytes, headers['content-type']),
      }
    },
    close: () => void dispatcher.destroy(),
  }
}

/** An address as messages show it, without its credentials and query. */
export function addressOf(url: URL): string {
  return url.origin + url.pathname
}
