import type http from 'node:http'
import { expect, test } from 'vitest'
import { testHost } from '#testing/host'
import { listen, sendJson } from '#testing/server'
import { patientFetch } from './patient-fetch.ts'

/** Answers the first request with `first`, and all others with success. */
async function ask(first: (response: http.ServerResponse) => unknown, method = 'GET') {
  let requests = 0
  const url = await listen((_, response) => (++requests === 1 ? first(response) : sendJson(response, 'whole')))
  const response = await patientFetch(fetch, testHost())(url, { method })
  return { status: response.status, requests, body: await response.json() }
}

const secondsFromNow = (seconds: number) => String(Math.floor(Date.now() / 1000) + seconds)
const spentUntil = (reset: string) => ({ 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset })

test.each([
  ['GET', 502, { 'retry-after': '0' }, 2],
  ['POST', 502, { 'retry-after': '0' }, 1],
  ['POST', 429, { 'retry-after': '0' }, 2],
  ['GET', 403, spentUntil(secondsFromNow(0)), 2],
  ['GET', 403, spentUntil(secondsFromNow(3600)), 1],
  ['GET', 429, { 'retry-after': '3600' }, 1],
  ['GET', 403, {}, 1],
  ['GET', 404, {}, 1],
])('%s answered by %i with %o takes %i requests', async (method, status, headers, requests) => {
  expect(await ask((response) => sendJson(response, {}, status, headers), method)).toMatchObject({ requests })
})

test('a body that breaks off is fetched again', async () => {
  const breakOff = (response: http.ServerResponse) =>
    response.writeHead(200, { 'content-length': 100 }).write('"ha', () => response.destroy())
  expect(await ask(breakOff)).toEqual({ status: 200, requests: 2, body: 'whole' })
})

test('a fault that lasts is given up after four attempts', async () => {
  let requests = 0
  const url = await listen((_, response) => sendJson(response, ++requests, 503, { 'retry-after': '0' }))
  expect(await (await patientFetch(fetch, testHost())(url)).json()).toBe(4)
})

test("cancelling ends a secondary rate limit's wait of a minute", async () => {
  const url = await listen((_, response) => sendJson(response, { message: 'a secondary rate limit' }, 403))
  const cancellation = new AbortController()
  const told: string[] = []
  const info = (message: string) => {
    told.push(message)
    cancellation.abort()
  }
  await expect(patientFetch(fetch, testHost({ signal: cancellation.signal, info }))(url)).rejects.toThrow(/abort/)
  expect(told).toEqual(['GitHub answered 403. Trying again in 60 s.'])
})
