import { expect, test } from 'vitest'
import { call, calls, required, statuses } from '#testing/checks'
import type { Json } from '../domain/json.ts'
import { readReply } from '../traces/read-reply.ts'

const user = (content: string) => ({ role: 'user', content })
const says = (content: string) => ({ role: 'assistant', content })
const asks = (...made: [name: string, result: string, args?: Json][]) => [
  { role: 'assistant', content: null, tool_calls: made.map(([name, , args = {}]) => ({ id: name, name, args })) },
  ...made.map(([name, content]) => ({ role: 'tool', tool_call_id: name, content })),
]
const talk = (...messages: Json[]) => readReply({ messages: messages.flat() })
const holds = (expr: string, more = {}) => required('expr', { expr }, more)

const inTurns = talk(
  says('Hello!'),
  user('Find it'),
  asks(['a', '1'], ['b', '2']),
  asks(['c', '3']),
  says('Found.'),
  user('Go on'),
  asks(['d', '4']),
  says('Done.'),
)

test('each call has its position, turn and step', async () => {
  const places = 'tool_calls.map(c, [c.position, c.turn, c.step]) == [[1, 2, 1], [2, 2, 1], [3, 2, 2], [4, 3, 3]]'
  expect(await statuses(holds(places), [inTurns])).toBe('pass')
  expect(await statuses(holds('tool_calls.map(c, c.step) == [1, 1, 2]', { turn: 2 }), [inTurns])).toBe('pass')
})

test('one call at a time, which a trace without steps cannot show', async () => {
  const alone = holds('tool_calls.all(c, tool_calls.exists_one(d, d.step == c.step))')
  const reported = (...steps: number[]) => ({ tool_calls: steps.map((step) => call('a', {}, { step })) })
  const single = talk(user('Go'), asks(['a', '1']), asks(['b', '2']), says('Done.'))
  expect(await statuses(alone, [single, inTurns, reported(7, 9), reported(7, 7)])).toBe('pass fail pass fail')
  expect(await statuses(alone, [calls('a', 'b')])).not.toBe('pass')
})

test('an id must come from an earlier result', async () => {
  const known = holds(
    'tool_calls.all(c, c.name != "refund" || tool_calls.exists(d, d.step < c.step && d.result.contains(c.arguments.id)))',
  )
  const [find, refund] = [asks(['find', 'order A7']), asks(['refund', 'ok', { id: 'A7' }])]
  expect(await statuses(known, [talk(user('Go'), find, refund), talk(user('Go'), refund, find)])).toBe('pass fail')
})

test('a call still equals its name and arguments', async () => {
  const property = required('equals', { path: 'tool_calls', value: [{ name: 'a', arguments: {} }] })
  expect(await statuses(property, [calls('a')])).toBe('pass')
})

test("a tool that the user ran is not the agent's, and a failed one keeps its text", () => {
  const byUser = [
    { role: 'user', content: null, tool_calls: [{ id: 'u', name: 'look', arguments: {} }] },
    { role: 'tool', id: 'u', content: 'Flight mode' },
  ]
  expect(talk(user('No signal'), says('Look.'), byUser, user('It is on'), says('Ah.')).tool_calls).toEqual([])
  const failed = [asks(['book', ''])[0]!, { role: 'tool', error: true, content: 'Sold out' }]
  expect(talk(user('Book'), failed).tool_calls).toEqual([{ name: 'book', arguments: {}, error: 'Sold out' }])
})
