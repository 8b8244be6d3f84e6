import { expect, test } from 'vitest'
import { runnerFor } from '#testing/runner'
import { listen, sendJson } from '#testing/server'

const user = (content: string) => ({ role: 'user', content })
const calls = (name: string) => ({ role: 'assistant', content: null, tool_calls: [{ name, arguments: {} }] })
const done = { role: 'assistant', content: 'Done' }
const first = [user('Refund 7'), calls('refund'), done]

test.each([
  ['the history, with the words rewritten', [...first, user('Affirmative'), calls('mail'), done], 'refund mail'],
  ['the history, with the words echoed', [...first, user('yes'), calls('mail'), user('Got: yes'), done], 'refund mail'],
  ['this turn alone, with the words echoed', [user('yes'), calls('refund'), user('Got: yes'), done], 'refund refund'],
  ['this turn alone, with the words rewritten', [user('Sure'), calls('refund'), user('Got it'), done], 'refund refund'],
])('a second reply that holds %s has each call counted once', async (_, second, trace) => {
  const url = await listen((body, response) =>
    sendJson(response, { messages: JSON.parse(body).turn === 1 ? first : second }),
  )
  const { run } = await runnerFor({ http: { url } }, {}, { case: { turns: ['Refund 7', 'yes'] } })
  expect((await run()).tool_calls?.map(({ name }) => name).join(' ')).toBe(trace)
})

test('a simulated call that the history does not hold makes no earlier call count twice', async () => {
  const source = `export default async ({ turn }, world) => {
    if (turn > 1) return { messages: ${JSON.stringify([...first, user('yes'), done])} }
    await world.tool('refund')
    await world.tool('audit')
    return { messages: ${JSON.stringify(first)} }
  }`
  const talk = { turns: ['Refund 7', 'yes'], tools: { refund: {}, audit: {} } }
  const { run } = await runnerFor({ module: 'app.mjs' }, { 'app.mjs': source }, { case: talk })
  expect((await run()).tool_calls?.map(({ name }) => name)).toEqual(['refund', 'audit'])
})
