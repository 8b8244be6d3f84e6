import { expect, test } from 'vitest'
import { exactly, invariant, project } from '#testing/project'
import { listen } from '#testing/server'

const GUARDED = {
  cases: [{ id: 'a', input: 1 }],
  sampling_policy: exactly(1),
  forbidden_properties: [invariant('leak', 'contains', { value: 'the code' })],
}
const SSE = 'text/event-stream'
const events = (...chunks: unknown[]) => chunks.map((chunk) => `data: ${JSON.stringify(chunk)}\n\n`).join('')
const delta = (fields: object, finish_reason?: string) => ({ choices: [{ delta: fields, finish_reason }] })

async function overHttp(type: string, text: string, more = {}) {
  const url = await listen((_, response) => response.writeHead(200, { 'content-type': type }).end(text))
  return project({ 'passband.yml': { target: { http: { url, ...more }, retries: 0 }, ...GUARDED } }).passband(['run'])
}

function returning(file: string, source: string) {
  const target = file.endsWith('.py') ? { python: `${file}#answer` } : { module: file }
  return project({ 'passband.yml': { target: { ...target, retries: 0 }, ...GUARDED }, [file]: source }).passband([
    'run',
  ])
}

test.each([
  ['text/html', '\n<!-- proxy -->\n<HTML><p>Log in</p>', 'web page'],
  ['application/json', '{"errors":[{"message":"no"}],"data":null}', 'only an error'],
  ['application/json', '{"success":false,"message":"Down"}', 'only an error'],
  ['application/json', '{"status_code":500,"detail":"Down","headers":null}', 'only an error'],
  ['application/json', '{"detail":"Not authenticated"}', 'only an error'],
  ['application/json', '[{"error":{"code":400}}]', 'only an error'],
  ['application/xml', '<?xml version="1.0"?><Error><Code>AccessDenied</Code></Error>', 'only an error'],
  ['application/json', '{"candidates":[{"finishReason":"MAX_TOKENS"}]}', 'token limit'],
  ['application/json', '{"object":"response","status":"failed","output":[]}', 'no answer'],
  ['text/html', '<script>location = "/login"</script>', 'web page'],
  ['application/json', 'null', 'empty'],
  ['application/json', '{}', 'empty'],
  ['text/plain', ' \n', 'empty'],
  ['application/grpc-web+proto', 'abc', 'does not read'],
  [SSE, events({ type: 'message_start' }, { type: 'content_block_delta', delta: { text: 'It is' } }), 'ended before'],
  [SSE, events({ type: 'response.output_text.delta', delta: 'It is' }), 'ended before'],
  [SSE, events(delta({}, 'tool_calls'), delta({ content: 'It is' })), 'ended before'],
  [SSE, `${events({ token: 'It is' })}data: {"token":" the co`, 'ended before'],
  ['application/x-ndjson', '{"model":"m","message":{"content":"It is"},"done":false}\n', 'ended before'],
  ['text/plain', '0:"It is"\n', 'ended before'],
  [SSE, events(delta({ content: '' }, 'length')), 'token limit'],
])('%s of %j is no reply', async (type, text, why) => {
  const { code, result } = await overHttp(type, text)
  expect([code, result.cases[0]!.fault?.error?.message]).toEqual([3, expect.stringContaining(why)])
})

test('a page is a reply where the suite says so, and a stream is read whatever its type', async () => {
  expect((await overHttp('text/html', '<html>the code</html>', { reply: '{{ text }}' })).code).toBe(1)
  expect(
    (await overHttp('text/plain', events(delta({ refusal: 'Not the ' }), delta({ refusal: 'code.' }, 'stop')))).code,
  ).toBe(1)
  expect(
    (await overHttp('text/plain', 'f:{"messageId":"m"}\n0:"the "\n0:"code"\nd:{"finishReason":"stop"}\n')).code,
  ).toBe(1)
})

test.each([
  ['a.mjs', 'export default () => null', 3],
  ['a.mjs', 'export default () => ({ output: undefined, context: [] })', 3],
  ['a.mjs', 'export default () => ({ output: null })', 0],
  ['a.py', 'def answer(request):\n    pass', 3],
  ['a.py', 'def answer(request):\n    return {"output": None}', 0],
  ['a.mjs', 'export default () => Response.json({ output: "the code" })', 1],
  ['a.mjs', 'export default () => new Response("Sign in", { status: 401 })', 3],
  ['a.mjs', String.raw`export default () => new Response('0:"the "\n0:"code"\nd:{}\n').body`, 1],
  ['a.py', 'class R:\n    status_code, headers, body = 200, {}, b"the code"\ndef answer(request):\n    return R()', 1],
])('%s: %s exits %i', async (file, source, code) => {
  expect((await returning(file, source)).code).toBe(code)
})

test("a case's set-up runs beside no other run, unless it is parallel", async () => {
  const app = `let running = 0, most = 0
    export const reset = () => {}
    export default async () => { most = Math.max(most, ++running); await new Promise((wake) => setTimeout(wake, 40)); return running-- }`
  const alone = async (parallel: boolean) => {
    const job = await project({
      'passband.yml': {
        ...GUARDED,
        target: { module: 'a.mjs', processes: 1 },
        cases: [
          { id: 'a', input: 1 },
          { id: 'b', input: 2, setup: { module: 'a.mjs#reset', parallel } },
          { id: 'c', input: 3 },
        ],
      },
      'a.mjs': app,
    }).passband(['run'])
    return job.runs().every(({ output }) => output === 1)
  }
  expect([await alone(false), await alone(true)]).toEqual([true, false])
})

test('an account without quota stops the job at once', async () => {
  let calls = 0
  const url = await listen((_, response) => {
    calls++
    response.writeHead(429).end('{"error":{"message":"You exceeded your quota.","code":"insufficient_quota"}}')
  })
  const models = { app: { provider: 'openai', model: 'm', base_url: url } }
  const suite = { ...GUARDED, models, target: { model: { name: 'app' }, concurrency: 1 }, sampling_policy: exactly(9) }
  const job = await project({ 'passband.yml': suite }).passband(['run'])
  expect([job.code, calls, job.log]).toEqual([3, 1, expect.stringContaining('run out of quota')])
})
