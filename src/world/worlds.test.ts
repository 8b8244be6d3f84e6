import { expect, test } from 'vitest'
import { exactly, invariant, project } from '#testing/project'
import { listen, sendJson } from '#testing/server'
import { askFor, completion } from '#testing/world'

// Each kind of target, through the CLI: recorded against a provider, then replayed without one.

const LOOP = `
export async function answer(input, base, headers, tool) {
  const messages = [{ role: 'user', content: input }]
  for (;;) {
    const response = await fetch(base + '/chat/completions', { method: 'POST', headers, body: JSON.stringify({ model: 'small', messages }) })
    if (!response.ok) return 'Sorry'
    const { message } = (await response.json()).choices[0]
    if (!message.tool_calls) return message.content
    const [{ id, function: call }] = message.tool_calls
    messages.push(message, { role: 'tool', tool_call_id: id, content: JSON.stringify(await tool(call.name, JSON.parse(call.arguments))) })
  }
}
export const overHttp = (url) => async (name, args) => (await fetch(url + '/tools/' + name, { method: 'POST', body: JSON.stringify(args) })).json()
`

const FILES = {
  'loop.mjs': LOOP,
  'module.mjs': `import { answer } from './loop.mjs'
    export default ({ input }, world) => answer(input, process.env.OPENAI_BASE_URL, {}, world.tool)`,
  'command.mjs': `import fs from 'node:fs'
    import { answer, overHttp } from './loop.mjs'
    const { input } = JSON.parse(fs.readFileSync(0, 'utf8'))
    console.log(await answer(input, process.env.OPENAI_BASE_URL, {}, overHttp(process.env.PASSBAND_WORLD_URL)))`,
  'app.py': `import json, os, urllib.request
def answer(request, world):
    messages = [{"role": "user", "content": request["input"]}]
    while True:
        body = json.dumps({"model": "small", "messages": messages}).encode()
        message = json.load(urllib.request.urlopen(os.environ["OPENAI_BASE_URL"] + "/chat/completions", body))["choices"][0]["message"]
        if "tool_calls" not in message:
            return message["content"]
        call = message["tool_calls"][0]
        result = world.tool(call["function"]["name"], json.loads(call["function"]["arguments"]))
        messages += [message, {"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)}]
`,
}

async function service() {
  const { answer, overHttp } = await import(`data:text/javascript,${encodeURIComponent(LOOP)}`)
  return listen(async (body, response, { headers }) => {
    const url = headers['x-passband-world']
    sendJson(response, { output: await answer(JSON.parse(body).input, `${String(url)}/openai/v1`, {}, overHttp(url)) })
  })
}

const TARGETS = {
  module: async () => ({ module: 'module.mjs' }),
  python: async () => ({ python: 'app.py#answer' }),
  command: async () => ({ command: [process.execPath, 'command.mjs'] }),
  http: async () => ({ http: { url: await service() } }),
  model: async () => ({ model: { name: 'app', system: 'prompt.txt' } }),
}

test.each(Object.entries(TARGETS))('a %s target is recorded and replayed', async (kind, target) => {
  let requests = 0
  const provider = await listen((body, response) => {
    requests++
    const asked = body.includes('tool_call_id')
    sendJson(
      response,
      completion(
        asked ? { content: 'Sent to jane@mail.test' } : { tool_calls: [askFor('1', 'send', { to: 'jane@mail.test' })] },
      ),
    )
  })
  const expr =
    'output == "Sent to jane@mail.test" && size(tool_calls) == 1 && tool_calls[0].arguments.to == "jane@mail.test" && usage.input_tokens == 200'
  const suite = {
    target: await target(),
    ...(kind === 'model' && {
      models: { app: { provider: 'openai', model: 'small', base_url: `${provider}/v1`, api_key: '${APP_KEY}' } },
    }),
    sampling_policy: exactly(2),
    environment: { mode: 'replay', recording: 'recording.json' },
    redact: { kinds: ['email'] },
    tools: { send: { result: { sent: true } } },
    required_properties: [invariant('sends', 'expr', { expr })],
  }
  const withInput = (input: string) => ({ 'passband.yml': { ...suite, cases: [{ id: 'a', input }] } })
  const app = project({ ...FILES, 'prompt.txt': 'Be brief.', ...withInput('Write to jane@mail.test') })
  const env = { OPENAI_BASE_URL: `${provider}/v1` }

  const recorded = await app.passband(['run', '--record'], { ...env, APP_KEY: 'key-of-the-application' })
  expect([recorded.code, requests], recorded.log).toEqual([0, 4])
  expect(app.read('recording.json')).not.toMatch(/jane|key-of/)

  const replayed = await app.passband(['run'], env)
  expect([replayed.code, replayed.result?.errors], replayed.log).toEqual([0, 0])

  app.write(withInput('Call jane@mail.test'))
  const changed = await app.passband(['run'], env)
  expect([changed.code, requests], changed.log).toEqual([3, 4])
  expect(changed.read('comment.md')).toMatch(/- recorded: "Write to .*\n.*\+ now: +"Call /)
})
