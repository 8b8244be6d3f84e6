import zlib from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { isAlive, PATIENTLY, runnerFor } from '#testing/runner'
import { freePort, listen, sendJson } from '#testing/server'

const endpoint = async (handle: Parameters<typeof listen>[0], options = {}, settings = {}, more = {}) =>
  runnerFor({ http: { url: await listen(handle), ...options }, ...settings }, {}, more)

test('the request is posted, and the reader is told that the endpoint may be another commit', async () => {
  const { run, runner } = await endpoint(
    (body, response, { headers }) => sendJson(response, { output: [JSON.parse(body).input, headers['x-key']] }),
    { headers: { 'X-Key': 'k\n' } },
  )
  expect(await run({ input: '{{ x }}' })).toMatchObject({ output: ['{{ x }}', 'k'], http_status: 200 })
  expect(runner.warnings()).toMatchObject([{ kind: 'endpoint_not_started' }])
})

test('templates adapt an endpoint, and a part that the response lacks is missing evidence', async () => {
  const url = await listen((body, response, request) =>
    sendJson(response, body.includes('odd') ? {} : { data: { answer: [request.url, JSON.parse(body)] } }),
  )
  const { run } = await runnerFor({
    http: {
      url: `${url}/users/{{ input.user }}`,
      body: { q: '{{ input.n }}' },
      reply: { output: '{{ body.data.answer }}', tool_calls: '{{ body.calls }}' },
    },
  })
  const made = await run({ input: { user: 'a/b', n: 2 } })
  expect([made.output, made.tool_calls]).toEqual([['/users/a%2Fb', { q: 2 }], undefined])
  expect((await run({ input: { user: 'a', n: 'odd' } })).error).toMatchObject({ kind: 'crash', detail: '{}' })
  expect((await run({ input: {} })).error?.message).toContain('input.n')
})

describe('statuses and faults', () => {
  const answersInput: Parameters<typeof listen>[0] = (body, response) =>
    sendJson(response, { error: 'no' }, JSON.parse(body).input, { 'retry-after': '0' })

  test.each([
    [429, 'transient', 3],
    [502, 'transient', 3],
    [503, 'transient', 3],
    [504, 'transient', 3],
    [500, 'crash', undefined],
    [404, 'crash', undefined],
    [307, 'crash', undefined],
  ])('%i is a %s', async (input, kind, retries) => {
    const made = await (await endpoint(answersInput)).run({ input })
    expect([made.error?.kind, made.retries?.length, made.http_status]).toEqual([kind, retries, input])
  })

  test('a listed status is a reply', async () => {
    const { run } = await endpoint(answersInput, { reply_statuses: [429], reply: '{{ body.answer }}' })
    const made = await run({ input: 429 })
    expect([made.error, made.retries, made.http_status, made.output]).toEqual([
      undefined,
      undefined,
      429,
      { error: 'no' },
    ])
  })

  test('a wait past the bound is not begun', async () => {
    const { run } = await endpoint((_, response) => sendJson(response, {}, 429, { 'retry-after': '3600' }))
    expect((await run()).error).toMatchObject({
      kind: 'transient',
      message: expect.stringContaining('a wait of 3600 s'),
    })
  })

  test('a target that is down for good soon gets one attempt a run', async () => {
    let requests = 0
    const { runs, runner } = await endpoint(
      (_, response) => sendJson(response, { n: ++requests }, 503, { 'retry-after': '0' }),
      {},
      { concurrency: 1 },
    )
    expect((await runs(100)).every(({ error }) => error?.kind === 'transient')).toBe(true)
    expect(requests).toBe(8 * 4 + 92)
    expect(runner.warnings().map(({ kind }) => kind)).toContain('target_down')
  })

  test('a refused connection is transient, and names the address without its query', async () => {
    const url = `http://127.0.0.1:${await freePort()}/chat`
    const { error } = await (await runnerFor({ http: { url: `${url}?key=hidden` }, retries: 0 })).run()
    expect(error).toMatchObject({
      kind: 'transient',
      message: expect.stringContaining(`\`${url}\` failed: connect ECONNREFUSED`),
    })
  })

  test('a response that breaks off is transient; one that stalls, floods or lies is a crash', async () => {
    const handle: Parameters<typeof listen>[0] = (body, response) => {
      const { input } = JSON.parse(body)
      response.writeHead(200, {
        'content-type': 'application/json',
        ...(input === 'packed' && { 'content-encoding': 'gzip' }),
      })
      if (input === 'flood') response.end('x'.repeat(17 * 2 ** 20))
      else if (input === 'packed') response.end(zlib.gzipSync('x'.repeat(17 * 2 ** 20)))
      else if (input === 'lie') response.end('{"output": ')
      else response.write('{', () => input === 'break' && response.destroy())
    }
    const { run } = await endpoint(handle, {}, { retries: 0 })
    expect((await run({ input: 'break' })).error?.kind).toBe('transient')
    expect((await run({ input: 'flood' })).error?.message).toContain('16 MiB')
    expect((await run({ input: 'packed' })).error?.message).toContain('16 MiB')
    expect((await run({ input: 'lie' })).error?.message).toContain('says that it is JSON')
    expect((await (await endpoint(handle, {}, { timeout: '100ms' })).run()).error).toMatchObject({
      kind: 'crash',
      message: expect.stringContaining('Timed out'),
    })
  })
})

describe('streams', () => {
  const events = (...chunks: unknown[]) =>
    chunks.map((chunk) => `data: ${typeof chunk === 'string' ? chunk : JSON.stringify(chunk)}\n\n`).join('')
  const streamed = async (type: string, text: string, options = {}) =>
    (await endpoint((_, response) => response.writeHead(200, { 'content-type': type }).end(text), options)).run()

  test.each([
    ['plain', events('Hi', ' 2', '[DONE]')],
    [
      'OpenAI',
      events(
        ...[{ role: 'assistant' }, { content: 'Hi' }, { content: ' 2' }].map((delta) => ({ choices: [{ delta }] })),
        '[DONE]',
      ),
    ],
    ['Anthropic', events({ type: 'content_block_delta', delta: { text: 'Hi 2' } }, { type: 'message_stop' })],
    [
      'Responses',
      events(
        { type: 'response.output_text.delta', delta: 'Hi 2' },
        { type: 'response.output_text.done', text: 'Hi 2' },
        { type: 'response.completed' },
      ),
    ],
    [
      'Vercel',
      events({ type: 'reasoning-delta', delta: 'hm' }, { type: 'text-delta', delta: 'Hi 2' }, { type: 'finish' }),
    ],
    ['a kind that only ends like another', events({ type: 'append', text: 'Hi 2' }, { type: 'turnEnd', text: 'Hi 2' })],
    ['a last reply', events({ token: 'H' }, { output: 'Hi 2' })],
    ['a last chunk that holds the end', events({ token: 'Hi' }, { token: ' 2', done: true })],
  ])('server-sent events: %s', async (_, text) => {
    expect((await streamed('text/event-stream', text)).output).toBe('Hi 2')
  })

  test('JSON lines with templates', async () => {
    const options = { chunk_text: '{{ chunk.piece }}', reply: { output: '{{ text }}', context: '{{ body.sources }}' } }
    const made = await streamed('application/x-ndjson', '{"sources":["doc"]}\n{"piece":"Hi"}\n{"piece":"!"}', options)
    expect(made).toMatchObject({ output: 'Hi!', context: [{ text: 'doc' }] })
  })

  const [refund, lookup] = ['refund', 'lookup'].map((name) => ({ name, arguments: {} }))
  const asking = { role: 'assistant', content: null, tool_calls: [refund] }
  const done = { role: 'assistant', content: 'Done' }

  test.each([
    ['calls one by one', 'tool_calls', [[refund], [refund], [lookup]], [refund, refund, lookup]],
    ['calls that are summed up', 'tool_calls', [[refund], [lookup], [refund, lookup]], [refund, lookup]],
    ['messages one by one', 'messages', [[asking], [done]], [refund]],
    ['messages that grow', 'messages', [[asking], [asking, { ...done, content: 'Do' }], [asking, done]], [refund]],
  ])('%s each enter the trace once, with or without a template', async (_, key, lists, trace) => {
    const text = events(...lists.map((list) => ({ [key]: list })))
    for (const options of [{}, { reply: { [key]: `{{ body.${key} }}` } }]) {
      expect((await streamed('text/event-stream', text, options)).tool_calls).toEqual(trace)
    }
  })

  const delta = (more: object, finish_reason?: string) => ({ choices: [{ delta: more, finish_reason }] })
  const piece = (name: string) =>
    delta({ tool_calls: [{ index: 0, function: { name, arguments: '{}' } }] }, 'tool_calls')
  const block = (content_block: object) => [
    { type: 'message_start', message: {} },
    { index: 0, content_block },
  ]
  const item = (name: string) => ({ type: 'response.output_item.done', item: { type: 'function_call', name } })
  const part = (name: string) => [
    { type: 'tool-input-available', toolCallId: name, toolName: name, input: {} },
    { type: 'tool-output-available', toolCallId: name, output: 'of the tool' },
  ]

  test.each<[string, (name: string) => object | object[]]>([
    ['Chat Completions', piece],
    ['Messages', (name) => block({ type: 'tool_use', name, input: {} })],
    ['Responses', item],
    ['Ollama', (name) => ({ message: { tool_calls: [{ function: { name, arguments: {} } }] } })],
    ['the AI SDK', part],
  ])('the calls of a tool loop are read from a stream of %s', async (_, chunksOf) => {
    const made = await streamed(
      'text/event-stream',
      events(...['lookup', 'refund'].flatMap(chunksOf), { text: 'Hi' }, '[DONE]'),
    )
    expect(made).toMatchObject({ output: 'Hi', tool_calls: [lookup, refund] })
  })

  test('a stream of text alone has no trace', async () => {
    expect((await streamed('text/event-stream', events(delta({ content: 'Hi' }, 'stop')))).tool_calls).toBeUndefined()
  })

  test('an error in a stream, or a shape that is not understood, is no reply', async () => {
    expect((await streamed('text/event-stream', events({ token: 'Hi' }, { error: 'died' }))).error?.detail).toContain(
      'died',
    )
    expect((await streamed('text/event-stream', events({ piece: 'Hi' }))).error?.message).toContain('chunk_text')
  })
})

describe('sessions', () => {
  const turns = { case: { turns: ['a', 'b'] } }

  test('the first reply issues the id, and cookies are kept', async () => {
    const { run } = await endpoint(
      (body, response, { headers }) =>
        sendJson(response, { id: 's1', answer: [JSON.parse(body), headers.cookie ?? null] }, 200, {
          'set-cookie': 'k=v; Path=/',
        }),
      {
        body: { text: '{{ message }}', id: '{{ session }}' },
        reply: '{{ body.answer }}',
        session: { id: '{{ body.id }}' },
      },
      {},
      turns,
    )
    expect((await run()).turns?.map(({ output }) => output)).toEqual([
      [{ text: 'a', id: null }, null],
      [{ text: 'b', id: 's1' }, 'k=v'],
    ])
  })

  test('a request of its own issues the id, once a run', async () => {
    let made = 0
    const url = await listen((_, response, request) =>
      sendJson(response, request.url === '/threads' ? { id: ++made } : request.url),
    )
    const { run } = await runnerFor(
      { http: { url: `${url}/threads/{{ session }}`, session: { url: '/threads', id: '{{ body.id }}' } } },
      {},
      turns,
    )
    expect((await run()).turns?.map(({ output }) => output)).toEqual(['/threads/1', '/threads/1'])
    expect((await run()).output).toBe('/threads/2')
  })
})

test('a proxy carries the requests', async () => {
  const env = { HTTP_PROXY: await listen((_, response, { url }) => sendJson(response, `through to ${url}`)) }
  const { run } = await runnerFor({ http: { url: 'http://app.test:81/' } }, {}, { host: { env } })
  expect((await run()).output).toBe('through to http://app.test:81/')
})

test('an address that the proxy does not carry is reached as without one', async () => {
  const url = await listen((_, response, { headers }) => sendJson(response, headers.authorization))
  const env = { HTTP_PROXY: await listen((_, response) => sendJson(response, 'proxied')) }
  const { run } = await runnerFor({ http: { url: url.replace('//', '//a:b@') } }, {}, { host: { env } })
  expect((await run()).output).toBe(`Basic ${btoa('a:b')}`)
})

test('a rate limit spaces the calls', async () => {
  const { runs } = await endpoint((_, response) => sendJson(response, 1), {}, { rate_limit: '2/100ms' })
  const startedAt = performance.now()
  await runs(5)
  expect(performance.now() - startedAt).toBeGreaterThanOrEqual(200)
})

describe('a service', () => {
  const SERVER = `import fs from 'node:fs'; import http from 'node:http'
    let probes = 0
    process.on('SIGTERM', () => setTimeout(() => { fs.writeFileSync('stopped', 'gently'); process.exit() }, 50))
    http.createServer((request, response) => {
      if (request.url === '/health') response.writeHead(++probes < 3 ? 503 : 200).end()
      else response.end(JSON.stringify([process.pid, probes]))
    }).listen(process.env.PORT, '127.0.0.1')`

  test('is launched, waited for and stopped', async () => {
    const port = await freePort()
    const target = {
      http: { url: `http://127.0.0.1:${port}/chat`, start: 'node server.mjs', ready: '/health' },
      env: { PORT: port },
    }
    const { run, runner, read } = await runnerFor(target, { 'server.mjs': SERVER })
    const [pid, probes] = (await run()).output as number[]
    expect([probes, runner.warnings()]).toEqual([3, []])
    await runner.close()
    await expect.poll(() => isAlive(pid), PATIENTLY).toBe(false)
    expect(read('stopped')).toBe('gently')
  })

  test.each([
    [{ start: 'echo no database; exit 2' }, 'exited with code 2 before it was ready'],
    [{ start: 'sleep 600', ready_timeout: '100ms' }, 'did not answer after 100 ms'],
  ])('that does not come up fails the runs: %j', async (options, message) => {
    const { run } = await runnerFor({ http: { url: `http://127.0.0.1:${await freePort()}`, ...options } })
    expect((await run()).error?.message).toContain(message)
  })

  test('is not confused with an old one on its port', async () => {
    const { run } = await endpoint((_, response) => sendJson(response, 'old'), { start: 'sleep 600' })
    expect((await run()).error?.message).toContain('before `start` has run')
  })
})
