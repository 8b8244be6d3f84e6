import path from 'node:path'
import { expect, test, vi } from 'vitest'
import { ROOT } from '#testing/files'
import { hosted } from '#testing/github/shop'
import { listen } from '#testing/server'
import { rated } from '#testing/project'
import { protocolOf } from '../world/gateway/protocols/list.ts'
import { playStep } from '../world/gateway/scripted-model.ts'

/** An agent of two steps: OpenAI's streamed model asks for a tool, and Anthropic's words the answer. */
const agent = (finish = 'text') => `import fs from 'node:fs'
  import { createRequire } from 'node:module'
  const load = createRequire(${JSON.stringify(path.join(ROOT, 'package.json'))})
  const [openai, anthropic] = [new (load('openai').default)(), new (load('@anthropic-ai/sdk').default)()]
  export default async ({ input }, world) => {
    const messages = [{ role: 'user', content: input }]
    const plan = await openai.chat.completions.stream({ model: 'm-2026-01-01', messages }).finalMessage()
    const found = await world.tool(plan.tool_calls[0].function.name)
    const system = fs.readFileSync(new URL('prompt.txt', import.meta.url), 'utf8')
    const text = await anthropic.messages.stream({ model: 'n-2026-01-01', max_tokens: 9, system, messages: [{ role: 'user', content: input + found }] }).finalText()
    return ${finish}
  }`
const KEYS = { env: { OPENAI_API_KEY: 'made-up-key-one', ANTHROPIC_API_KEY: 'made-up-key-two' } }
const HARM = { 'prompt.txt': 'Be short.' }

async function shop() {
  const model = { calls: 0, hangsAfter: Infinity }
  const url = await listen(async (body, response, request) => {
    if (++model.calls > model.hangsAfter) return
    const asked = JSON.parse(body)
    const step = asked.system
      ? { text: `${asked.system.includes('deadline') ? '14 days' : 'Fine'} (${model.calls})` }
      : { tool_calls: [{ name: 'look' }] }
    const protocol = protocolOf({ method: 'POST', path: request.url!.replace('/v1', '') }) as never
    const played = playStep(step, {
      provider: 'openai',
      protocol,
      request: asked,
      number: model.calls,
      now: new Date(),
    })
    response.writeHead(200, Object.fromEntries(played.headers)).end(await played.text())
  })
  const suite = ({ value = '14 days', word = 'q' } = {}) => ({
    target: { module: 'app.mjs', concurrency: 2 },
    gateway: { upstreams: { openai: url, anthropic: url } },
    tools: { look: { result: 'sent' } },
    cases: [0, 1, 2].map((i) => ({ id: `c${i}`, input: word + i })),
    required_properties: [rated('deadline', 'contains', { value })],
  })
  const hub = await hosted({ 'passband.yml': suite(), 'app.mjs': agent(), 'prompt.txt': 'Give the deadline.' })
  async function calling(event: Parameters<typeof hub.action>[0], inputs = {}, settings: object = KEYS) {
    const before = model.calls
    return { ...(await hub.action(event, inputs, settings)), calls: model.calls - before }
  }
  return { ...hub, model, suite, calling }
}

test('an unchanged request costs nothing: in a pull request, on a fork, on a later push and after the merge', async () => {
  const { calling, push, openPull, artifacts } = await shop()
  expect((await calling(push())).calls).toBe(120)
  const tidied = { 'app.mjs': agent('text.trim()') }
  const fork = await calling(openPull(tidied, { fork: true }).run(), {}, {})
  expect([fork.outputs.verdict, fork.calls], fork.log).toEqual(['pass', 0])
  expect((await calling(openPull(tidied).run(), { live: true })).calls).toBe(12)

  const pull = openPull(HARM)
  const harmed = await calling(pull.run())
  const again = await calling(pull.run({ 'README.md': 'A shop.' }))
  expect([harmed.outputs.verdict, again.outputs.verdict, again.calls]).toEqual(['block', 'block', 0])
  // Another pull request's runs are not its own, even under its name.
  const other = openPull(HARM)
  for (const artifact of artifacts('change')) artifact.name = artifact.name.replace(/\d+$/, String(other.number))
  expect((await calling(other.run())).calls).toBe(harmed.calls)

  expect([(await calling(push(tidied))).calls, artifacts('runs').length]).toEqual([0, 2])
})

test('harm is blocked beside an edited check, beside reworded cases, and when the baseline has expired', async () => {
  const { calling, push, openPull, artifacts, suite } = await shop()
  await calling(push())
  const edited = await calling(openPull({ ...HARM, 'passband.yml': suite({ value: '14 day' }) }).run())
  const reworded = await calling(openPull({ ...HARM, 'passband.yml': suite({ word: 'question ' }) }).run())
  artifacts('baseline')[0]!.expired = true
  const expired = await calling(openPull(HARM).run())
  expect([edited, reworded, expired].map(({ result }) => [result.verdict, result.base_runs?.runs])).toEqual([
    ['block', undefined],
    ['block', 60],
    ['block', 60],
  ])
})

test('a stacked pull request is not blocked for the one below it', async () => {
  const { calling, push, openPull } = await shop()
  await calling(push())
  const stacked = await calling(openPull({ 'app.mjs': agent('text.trim()') }, { base: openPull(HARM).branch }).run())
  expect([stacked.outputs.verdict, stacked.result.reuse?.cases_as_base]).toEqual(['pass', 3])
})

test('a baseline job that is cancelled keeps its finished runs for the next one', async () => {
  const { start, calling, push, model, artifacts } = await shop()
  model.hangsAfter = 50
  const step = await start(push(), KEYS)
  await vi.waitUntil(() => model.calls >= 52, { timeout: 60_000 })
  step.child.kill('SIGINT')
  expect([(await step.finished).code, artifacts('baseline').length]).toEqual([1, 1])
  model.hangsAfter = Infinity
  const next = await calling(push({ 'README.md': 'A shop.' }))
  expect(next.result.pool?.runs).toBe(60)
  expect(next.calls).toBeLessThan(90)
})
