import { setTimeout as sleep } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { testHost } from '#testing/host'
import { type Answer, scriptedModel } from '#testing/models'
import { listen } from '#testing/server'
import { ModelError, openModel } from './model-client.ts'

const prompt = { system: 'Say ok.', user: 'Hi', read: (answer: string) => (answer === 'ok' ? true : undefined) }

async function clientOf(answer: Parameters<typeof scriptedModel>[0], more = {}, host = testHost()) {
  const { asked, spec } = await scriptedModel(answer, more)
  const client = await openModel(spec, host)
  const paid: unknown[] = []
  return { asked, paid, ask: () => client.ask(prompt, (usage) => paid.push(usage.cost_usd)).catch((error) => error) }
}

test('transient faults and babble are retried, and every answer is paid for', async () => {
  const answers: Answer[] = [429, 503, 'Hm.', 'ok']
  const { ask, paid, asked } = await clientOf(() => answers.shift()!)
  expect([await ask(), paid]).toEqual([true, [0.001, 0.001]])
  expect(asked.map(({ system }) => system.includes('could not be read'))).toEqual([false, false, false, true])
})

test.each<[Answer, number, string]>([
  [500, 4, 'answered 500'],
  [400, 1, 'answered 400'],
  [401, 1, 'answered 401'],
  ['Hm.', 3, 'form asked for'],
  [{ content: 'ok', finish: 'length' }, 3, 'cut short'],
  [{ content: 'ok', finish: 'content_filter' }, 3, 'refused'],
  [{ content: null, finish: 'stop' }, 3, 'empty'],
])('%j is an error after %i calls', async (answer, calls, words) => {
  const { ask, asked } = await clientOf(() => answer)
  const error = await ask()
  expect([error instanceof ModelError, error.message, asked.length]).toEqual([
    true,
    expect.stringContaining(words),
    calls,
  ])
})

test('a model that does not answer is timed out', async () => {
  const { ask } = await clientOf(() => new Promise(() => {}), { timeout_seconds: 0.05, retries: 0 })
  expect((await ask()).message).toContain('did not answer within 0.05 s')
})

test('no more calls are open than `concurrency`', async () => {
  let [open, most] = [0, 0]
  const { ask } = await clientOf(
    async () => {
      most = Math.max(most, ++open)
      await sleep(10)
      open--
      return 'ok'
    },
    { concurrency: 2 },
  )
  expect(await Promise.all(Array.from({ length: 10 }, ask))).not.toContainEqual(expect.any(Error))
  expect(most).toBeLessThanOrEqual(2)
})

test.each([
  [401, 3],
  // Eight questions use up their retries, and the others get one attempt each.
  [503, 8 * 4 + 42],
  [400, 50],
])('50 questions to an endpoint that answers %i make %i calls', async (status, calls) => {
  const { ask, asked } = await clientOf(() => status, { concurrency: 1 })
  const errors = await Promise.all(Array.from({ length: 50 }, ask))
  expect([asked.length, errors.at(-1).message]).toEqual([calls, expect.stringContaining(`answered ${status}`)])
})

test('a cancellation is no fault of the model', async () => {
  const job = new AbortController()
  const cancel = () => (job.abort(new Error('Cancelled.')), 500)
  const { ask } = await clientOf(cancel, {}, testHost({ signal: job.signal }))
  expect(await ask()).toBe(job.signal.reason)
})

test('a wait of an hour is not begun, and the address is named as written, so that it can be masked', async () => {
  const url = await listen((_, response) => void response.writeHead(429, { 'retry-after': '3600' }).end('{}'))
  const { ask } = await clientOf(() => 'ok', { base_url: `${url}/tenant/v1/` })
  expect((await ask()).message).toContain(`${url}/tenant/v1/ answered 429`)
})
