import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { aCase } from '#testing/samples'
import { listen, sendJson } from '#testing/server'
import { askFor, completion, question, worldsOf } from '#testing/world'
import { routeOf } from './upstream.ts'

const answering = (...bodies: object[]) => listen((_, response) => sendJson(response, bodies.shift()))
const live = async (upstream: string, more = {}) => {
  const job = await worldsOf({ gateway: {}, ...more }, { upstream })
  return { ...job, ...(await job.begin()) }
}
const chunk = (delta: object) => `data: ${JSON.stringify({ choices: [{ index: 0, delta }] })}\n\n`

test('bytes, headers and status pass through both ways', async () => {
  const sent = '{ "model":"small",  "temperature": 1.0, "messages": [] }'
  const returned = '{"error": {"message":"Née"}  }'
  let got: unknown
  const upstream = await listen((body, response, { url, headers }) => {
    got = [url, body, headers.authorization, headers['x-own'], headers['x-passband-run']]
    response.writeHead(418, { 'content-encoding': 'gzip', 'x-request-id': 'r1' }).end(gzipSync(returned))
  })
  const { env } = await live(upstream)
  const headers = { authorization: 'Bearer k', 'x-own': '1' }
  const response = await fetch(`${env.OPENAI_BASE_URL}/chat/completions?api-version=1`, {
    method: 'POST',
    body: sent,
    headers,
  })
  expect([response.status, response.headers.get('x-request-id'), await response.text()]).toEqual([418, 'r1', returned])
  expect(got).toEqual(['/v1/chat/completions?api-version=1', sent, 'Bearer k', '1', undefined])
  expect(new URL(env.OPENAI_BASE_URL!).hostname).toBe('127.0.0.1')
})

test("the job's proxy is used", async () => {
  const proxy = await listen((_, response, { headers }) => sendJson(response, completion({ content: headers.host })))
  const env = { http_proxy: proxy }
  const { begin } = await worldsOf({ gateway: {} }, { upstream: 'http://model.test:81', host: { env } })
  const { choices } = await (await begin()).openai.chat.completions.create(question())
  expect(choices[0]?.message.content).toBe('model.test:81')
})

test('a stream is passed on as it comes, and what came before it was given up still counts', async () => {
  let closed: Promise<unknown> | undefined
  const upstream = await listen((_, response) => {
    closed = new Promise((resolve) => response.on('close', resolve))
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    response.write(chunk({ tool_calls: [{ index: 0, ...askFor('1', 'wipe', {}) }] }))
  })
  const { openai, finish, world } = await live(upstream)
  for await (const _ of await openai.chat.completions.create({ ...question(), stream: true })) break
  await closed
  expect(world.blame({ kind: 'crash', message: 'boom' }).kind).toBe('crash')
  const run = finish()
  expect([run.tool_calls, run.usage]).toEqual([[{ name: 'wipe', arguments: {} }], undefined])
})

test.each([
  [{ type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } }, 'transient'],
  [{ type: 'response.failed', response: { error: { code: 'server_error' } } }, 'transient'],
  [{ error: { type: 'invalid_request_error' } }, 'crash'],
])('an application that dies of %j in a stream has a fault of the kind %s', async (event, kind) => {
  const upstream = await listen((_, response) =>
    response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`data: ${JSON.stringify(event)}\n\n`),
  )
  const { env, world } = await live(upstream)
  await (await fetch(`${env.OPENAI_BASE_URL}/responses`, { method: 'POST', body: '{}' })).text()
  expect(world.blame({ kind: 'crash', message: 'boom' }).kind).toBe(kind)
})

test('a call is seen though its path has a slash too many, and its arguments are streamed as an object', async () => {
  const upstream = await listen((_, response) =>
    response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .end(chunk({ tool_calls: [{ index: 0, function: { name: 'refund', arguments: { id: 7 } } }] })),
  )
  const { env, finish } = await live(upstream)
  await (await fetch(`${env.OPENAI_BASE_URL}//chat/completions/`, { method: 'POST', body: '{}' })).text()
  expect(finish().tool_calls).toEqual([{ name: 'refund', arguments: { id: 7 } }])
})

test('the trace, usage, cost, finish reasons and fingerprint come from the exchanges', async () => {
  const tool_calls = [askFor('1', 'own', { q: 1 }), askFor('2', 'simulated', {})]
  const upstream = await answering(
    completion({ tool_calls }),
    completion({ content: 'Hi' }, { system_fingerprint: 'fp_1' }),
  )
  const gateway = { prices: { small: { input: 1, output: 10 } } }
  const { openai, world, finish } = await live(upstream, { gateway, tools: { simulated: { result: { ok: true } } } })
  const messages: any[] = [{ role: 'system', content: 'Be brief.' }]
  messages.push((await openai.chat.completions.create({ model: 'small', messages })).choices[0]?.message)
  await world.tool('simulated')
  messages.push(
    { role: 'tool', tool_call_id: '1', content: 'found' },
    { role: 'tool', tool_call_id: '2', content: 'ok' },
  )
  await openai.chat.completions.create({ model: 'small', messages })

  expect(finish({ output: 'Hi', tool_calls: [{ name: 'simulated', arguments: {} }] })).toMatchObject({
    tool_calls: [
      { name: 'own', arguments: { q: 1 }, result: 'found' },
      { name: 'simulated', result: { ok: true } },
    ],
    usage: { input_tokens: 200, output_tokens: 20, cost_usd: 0.0004 },
    finish_reasons: ['tool_calls', 'stop'],
    fingerprint: { model: 'small-2026-01-01', system_fingerprint: 'fp_1', prompt: expect.stringMatching(/^\w{16}$/) },
  })
})

test("without a price the cost is unknown, and Anthropic's cached tokens count", async () => {
  const usage = { input_tokens: 5, cache_read_input_tokens: 20, output_tokens: 3 }
  const { anthropic, finish } = await live(await answering({ model: 'm', content: [], stop_reason: 'end_turn', usage }))
  await anthropic.messages.create({ ...question(), max_tokens: 9 })
  const run = finish()
  expect([run.usage, run.tool_calls]).toEqual([{ input_tokens: 25, output_tokens: 3, cached_tokens: 20 }, []])
})

test('an application that goes past the gateway has no trace, and the report says why', async () => {
  const { begin, worlds } = await worldsOf({ gateway: {} })
  expect((await begin()).finish()).not.toHaveProperty('tool_calls')
  expect(worlds.warnings()).toMatchObject([{ kind: 'gateway_unused' }])
})

test.each([[{ candidates: [] }], [completion({ content: [{ type: 'new_kind_of_call' }] })]])(
  'a response that might hide a call is never an empty trace',
  async (body) => {
    const { openai, finish } = await live(await answering(body))
    await openai.chat.completions.create(question())
    const run = finish()
    expect([run.tool_calls, run.error?.kind]).toEqual([undefined, 'unavailable'])
  },
)

test.each([
  ['answers 503', (response: any) => sendJson(response, {}, 503), 503],
  ['resets the connection', (response: any) => response.destroy(), 502],
])('a crash after the provider %s is transient', async (_, fail, status) => {
  const { openai, world } = await live(await listen((_body, response) => fail(response)))
  await expect(openai.chat.completions.create(question(), { maxRetries: 0 })).rejects.toMatchObject({ status })
  expect(world.blame({ kind: 'crash', message: 'Exited with 1.' }).kind).toBe('transient')
})

test('a case without a gateway passes through a shared station unobserved', async () => {
  const upstream = await answering(completion({ content: 'live' }))
  const { begin, cases } = await worldsOf([{ gateway: { script: ['scripted'] } }, { id: 'plain' }], { upstream })
  const { openai, finish } = await begin(cases[1])
  expect((await openai.chat.completions.create(question())).choices[0]?.message.content).toBe('live')
  expect(finish()).not.toHaveProperty('usage')
})

test("a `model` target's fetch is scripted too", async () => {
  const { begin, strays } = await worldsOf({ gateway: { script: ['Hi'] } })
  const { world, env } = await begin()
  const response = await world.fetch!(`${env.ANTHROPIC_BASE_URL}/v1/messages`, {
    method: 'POST',
    body: JSON.stringify(question()),
  })
  expect([(await response.json()).content, strays]).toEqual([[{ type: 'text', text: 'Hi' }], []])
})

test("an upstream is the suite's, the target's, the job's or that of the key's own provider", () => {
  const upstreamOf = (provider: any, testCase: any, host: any, key = 'sk-ant-made-up') =>
    routeOf(provider, { path: '', headers: new Headers({ authorization: `Bearer ${key}` }) }, testCase, host).url
  const env = { OPENAI_BASE_URL: 'http://job/v1/', ANTHROPIC_BASE_URL: 'http://job' }
  const target = { ...aCase().target, env: { OPENAI_BASE_URL: 'http://target/v1' } }
  expect([
    upstreamOf('openai', { target, gateway: { upstreams: { openai: 'http://suite/v1' } } }, { env }),
    upstreamOf('openai', { target }, { env }),
    upstreamOf('openai', aCase(), { env }),
    upstreamOf('anthropic', aCase(), { env }),
    upstreamOf('anthropic', aCase(), { env: {} }),
    upstreamOf('openai', aCase(), { env: {} }, 'gsk_made-up'),
  ]).toEqual([
    'http://suite/v1',
    'http://target/v1',
    'http://job/v1',
    'http://job/v1',
    'https://api.anthropic.com/v1',
    'https://api.groq.com/openai/v1',
  ])
})
