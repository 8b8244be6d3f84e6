import { expect, test } from 'vitest'
import { invariant, kindsIn, rated, versioned } from '#testing/project'
import { listen, sendJson } from '#testing/server'

const app = (finish = 'text', extra = "''", headers = '{}') => `import fs from 'node:fs'
  export default async ({ input }) => {
    const prompt = fs.readFileSync(new URL(input < 3 ? 'a.txt' : 'b.txt', import.meta.url), 'utf8') + ${extra}
    const body = JSON.stringify({ model: 'm-2026-01-01', messages: [{ role: 'system', content: prompt }, { role: 'user', content: String(input) }] })
    const headers = { authorization: 'Bearer ' + process.env.SHOP_KEY, ...${headers} }
    const text = (await (await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', { method: 'POST', headers, body })).json()).choices[0].message.content
    return ${finish}
  }`
const KEY = { SHOP_KEY: 'made-up-shop-key' }
const TIDIED = { 'app.mjs': app('text.trim()') }

async function shop(more: (url: string) => object = () => ({}), source = app()) {
  const model = { asked: [] as string[], isTired: false, replies: 0 }
  const url = await listen((body, response) => {
    const { model: name, messages } = JSON.parse(body)
    model.asked.push(name.startsWith('judge') ? 'judge' : messages[1].content)
    const isGood = messages[0].content.includes('deadline') && !(model.isTired && model.replies % 2)
    const content = name.startsWith('judge')
      ? '{"reasoning":"So.","verdict":"yes"}'
      : `${isGood ? '14 days' : 'Fine'}, reply ${++model.replies}.`
    sendJson(response, { model: name, choices: [{ finish_reason: 'stop', message: { role: 'assistant', content } }] })
  })
  const suite = {
    target: { module: 'app.mjs', concurrency: 2, env: { SHOP_KEY: '${SHOP_KEY}' } },
    gateway: { upstreams: { openai: url } },
    cases: Array.from({ length: 6 }, (_, i) => ({ id: `c${i}`, input: i })),
    required_properties: [rated('deadline', 'contains', { value: '14 days' })],
    ...more(url),
  }
  const repo = versioned({
    'passband.yml': suite,
    'app.mjs': source,
    'a.txt': 'Be kind.\nGive the deadline.',
    'b.txt': 'Give the deadline.',
  })
  const base = await repo.passband(['baseline'], KEY)
  async function job(change: Record<string, unknown>, args = ['run'], env: Record<string, string> = KEY) {
    repo.propose(change)
    model.asked.length = 0
    return { ...(await repo.passband([...args, '--since', 'main', ...base.asBaseline], env)), asked: [...model.asked] }
  }
  return { ...repo, model, suite, base, job }
}

test('a change that alters no request needs no call and no key, and its merge leaves the pool as it was', async () => {
  const { job } = await shop((url) => ({
    models: { judge: { provider: 'openai', model: 'judge-2026-01-01', base_url: url, api_key: '${SHOP_KEY}' } },
    required_properties: [rated('kind', 'judge', { question: 'Is it kind?' })],
  }))
  const checked = await job(TIDIED, ['run'], {})
  expect([checked.code, checked.asked], checked.log).toEqual([0, []])
  expect(checked.read('comment.md')).toContain('6 of 6 cases sent the same requests as `main`; 0 calls.')
  const keyless = await job({ 'a.txt': 'Be short.' }, ['run'], {})
  expect([keyless.code, keyless.asked, kindsIn(keyless.result)[0]]).toEqual([3, [], 'unavailable'])

  const merged = await job(TIDIED, ['baseline'])
  const ids = JSON.parse(merged.read('baseline.json')).cases[0].ids.split(' ')
  expect([merged.asked, merged.result.pool?.runs, new Set(ids).size]).toEqual([[], 120, 20])
})

test('code that spoils the same responses is blocked on all of them, at no cost', async () => {
  const { code, asked, result } = await (await shop()).job({ 'app.mjs': app('text.slice(4)') })
  expect([code, asked, result.runs]).toEqual([1, [], 120])
  expect(kindsIn(result)).toContain('code_made_it')
})

test("only changed requests are sent, their prompt's difference is shown, and a later push pays for none of them again", async () => {
  const { job } = await shop()
  const args = ['run', '--out', '.passband/pull']
  const first = await job({ 'a.txt': 'Be kind.\nBe short.' }, args)
  expect([first.code, [...new Set(first.asked)].toSorted()]).toEqual([1, ['0', '1', '2']])
  expect(first.read('comment.md')).toContain('- Give the deadline.\n+ Be short.')
  const second = await job({ 'a.txt': 'Be kind.\nBe short.', ...TIDIED }, args)
  expect([second.code, second.asked]).toEqual([1, []])
})

test('a header that changes behaviour is another request, and `--live` reuses nothing', async () => {
  const { job } = await shop()
  expect((await job({ 'app.mjs': app('text', "''", "{ 'x-request-id': Math.random() }") })).asked).toHaveLength(0)
  expect((await job({ 'app.mjs': app('text', "''", "{ 'openai-beta': 'new' }") })).asked).toHaveLength(12)
  expect((await job(TIDIED, ['run', '--live'])).asked).toHaveLength(12)
})

test("a violation that repeats its stored run is not the change's, unless the change brings the invariant", async () => {
  const unlucky = { forbidden_properties: [invariant('unlucky', 'regex', { pattern: 'reply \\d*[13579]\\.' })] }
  expect((await (await shop(() => unlucky)).job(TIDIED)).code).toBe(0)
  const { job, suite } = await shop()
  expect((await job({ 'passband.yml': { ...suite, ...unlucky } })).code).toBe(1)
})

test('a provider that got worse blocks no change, where the base provably sends the stored requests', async () => {
  const { job, model } = await shop()
  model.isTired = true
  const { code, result } = await job({ 'a.txt': 'Give the deadline!', 'b.txt': 'Give the deadline!' })
  expect([code, kindsIn(result)]).toEqual([0, expect.arrayContaining(['stale_baseline'])])
})

test('it says when a time in each request prevents reuse, and when no case reaches a changed prompt', async () => {
  const timed = await (await shop(undefined, app('text', 'new Date().toISOString()'))).job({ 'README.md': 'Shop' })
  expect(timed.result.warnings.find(({ kind }) => kind === 'volatile_requests')?.remedy).toContain('ignore_patterns')
  expect(kindsIn((await (await shop()).job({ 'prompts/c.txt': 'Unused.' })).result)).toContain('prompt_unreached')
})

test('a response that masking would alter is asked for again', async () => {
  const { asked } = await (await shop(() => ({ redact: { patterns: ['reply \\d+'] } }))).job(TIDIED)
  expect(asked).toHaveLength(12)
})

test('shards reuse too, and their merge counts no reused run as new', async () => {
  const { job, passband, base } = await shop()
  const shards = [await job(TIDIED, ['run', '--shard', '1/1', '--seed', '1'])]
  const merged = await passband(['merge', shards[0]!.out, ...base.asBaseline], KEY)
  expect([merged.code, shards[0]!.asked, merged.result.reuse?.cases_as_base]).toEqual([0, [], 6])
})
