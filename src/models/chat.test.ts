import { expect, test } from 'vitest'
import { testHost } from '#testing/host'
import { listen, sendJson } from '#testing/server'
import { chat } from './call-provider.ts'
import { proxyFetch } from './proxy-fetch.ts'
import { backoffMs, retryAfterMsOf, transientOf } from './transient.ts'

const request = { system: 'Be brief.', messages: [{ role: 'user' as const, content: 'Hi' }] }

test("Chat Completions: only the suite's parameters are sent, and the provider's key stays at home", async () => {
  let seen
  const url = await listen((body, response, { headers, url }) => {
    seen = { url, key: headers.authorization, body: JSON.parse(body) }
    const message = {
      role: 'assistant',
      content: 'Hello',
      tool_calls: [{ id: 'c', type: 'function', function: { name: 'f', arguments: '{"x":1}' } }],
    }
    sendJson(response, {
      model: 'm-1',
      choices: [{ message, finish_reason: 'tool_calls' }],
      usage: { prompt_tokens: 1000, completion_tokens: 500 },
    })
  })
  const spec = {
    provider: 'openai' as const,
    model: 'm',
    base_url: `${url}/v1/`,
    parameters: { top_k: 5 },
    price: { input: 2, output: 8 },
  }
  const answer = await chat(spec, request, { host: testHost({ env: { OPENAI_API_KEY: 'for-openai-only' } }) })
  const messages = [
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content: 'Hi' },
  ]
  expect(seen).toEqual({ url: '/v1/chat/completions', key: undefined, body: { model: 'm', messages, top_k: 5 } })
  expect(answer).toMatchObject({
    text: 'Hello',
    toolCalls: [{ id: 'c', name: 'f', arguments: { x: 1 } }],
    usage: { input_tokens: 1000, output_tokens: 500, cost_usd: 0.006 },
    model: 'm-1',
    finishReason: 'tool-calls',
  })
})

test('Messages: the reply and its finish reason are read', async () => {
  const url = await listen((_, response, { headers, url }) => {
    const text = `${url} ${String(headers['x-api-key'])}`
    sendJson(response, {
      type: 'message',
      model: 'c-1',
      content: [{ type: 'text', text }],
      stop_reason: 'max_tokens',
      usage: { input_tokens: 2, output_tokens: 3 },
    })
  })
  const answer = await chat({ provider: 'anthropic', model: 'c', base_url: url, api_key: 'k' }, request, {
    host: testHost(),
  })
  expect(answer).toMatchObject({
    text: '/v1/messages k',
    finishReason: 'length',
    usage: { input_tokens: 2, output_tokens: 3 },
  })
})

test.each([
  [429, { retryAfterMs: 2000 }],
  [500, { retryAfterMs: 2000 }],
  [401, undefined],
])('a %i is one call, and its error names the endpoint', async (status, transient) => {
  let calls = 0
  const url = await listen((_, response) =>
    sendJson(response, { error: { message: `no ${++calls}` } }, status, { 'retry-after': '2' }),
  )
  const error = await chat({ provider: 'openai', model: 'm', base_url: url }, request, { host: testHost() }).catch(
    (thrown) => thrown,
  )
  expect([error.message, transientOf(error), calls]).toEqual([
    `The model m at ${url} answered ${status}: no 1`,
    transient,
    1,
  ])
})

test('a connection that is reset is transient', async () => {
  const url = await listen((_, response) => response.destroy())
  expect(
    transientOf(
      await chat({ provider: 'openai', model: 'm', base_url: url }, request, { host: testHost() }).catch(
        (thrown) => thrown,
      ),
    ),
  ).toEqual({})
})

test('waits follow Retry-After, and are bounded', () => {
  expect(retryAfterMsOf(new Headers({ 'Retry-After': 'Thu, 01 Jan 1970 00:00:05 GMT' }), 1000)).toBe(4000)
  expect([backoffMs(1, 1500), backoffMs(1, 1e9)]).toEqual([1500, 60_000])
  expect(backoffMs(50)).toBeLessThanOrEqual(25_000)
})

test('loopback is reached directly although a proxy is set', async () => {
  const proxy = await listen((_, response) => response.end('proxy'))
  const url = await listen((_, response) => response.end('direct'))
  const response = await proxyFetch({ env: { http_proxy: proxy } })(url)
  expect([response instanceof Response, await response.text()]).toEqual([true, 'direct'])
})
