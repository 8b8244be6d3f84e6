import { expect, test } from 'vitest'
import { exactly, invariant, project } from '#testing/project'
import { listen, sendJson } from '#testing/server'

const JAVASCRIPT = `import http from 'node:http'
  import { text } from 'node:stream/consumers'
  export default async ({ input }, world) => {
    const [url, body] = [process.env.OPENAI_BASE_URL + '/chat/completions', JSON.stringify({ model: 'm' + input, messages: [] })]
    await new Promise((wake) => input < 0 || setTimeout(wake, 100))
    if (input % 2) await (await fetch(url, { method: 'POST', body })).text()
    else await text(await new Promise((resolve) => http.request(url, { method: 'POST' }, resolve).end(body)))
    await world.tool('look', { input })
    return String(process.pid)
  }`
const PYTHON = `import asyncio, json, os, urllib.request
async def answer(request, world):
    n = request["input"]
    await asyncio.sleep(600 if n < 0 else 0.1)
    body = json.dumps({"model": f"m{n}", "messages": []}).encode()
    await asyncio.to_thread(lambda: urllib.request.urlopen(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body).read())
    world.tool("look", {"input": n})
    return str(os.getpid())
`

test.each([{ module: 'app.mjs' }, { python: 'app.py#answer' }])(
  '%j: each run has its own trace, exchanges and timeout',
  async (target) => {
    const url = await listen((body, response) =>
      sendJson(response, {
        model: JSON.parse(body).model,
        choices: [{ message: { content: 'Hi' }, finish_reason: 'stop' }],
      }),
    )
    const job = await project({
      'passband.yml': {
        target: { ...target, processes: 1, concurrency: 16, timeout: '3s' },
        gateway: { upstreams: { openai: url } },
        tools: { look: { result: 1 } },
        sampling_policy: exactly(1),
        cases: Array.from({ length: 12 }, (_, i) => ({ id: `c${i - 1}`, input: i - 1 })),
        trace_constraints: [invariant('once', 'tool_budget', { max: 1 })],
      },
      'app.mjs': JAVASCRIPT,
      'app.py': PYTHON,
    }).passband(['run'])
    const [late, ...runs] = job.runs().toSorted((a, b) => a.given.input - b.given.input)
    expect(late.error.message, job.log).toContain('Timed out')
    expect(runs.map((run) => [run.fingerprint?.model, run.tool_calls])).toMatchObject(
      runs.map((_, input) => [`m${input}`, [{ arguments: { input } }]]),
    )
    expect(new Set(runs.map(({ output }) => output)).size).toBe(1)
  },
)
