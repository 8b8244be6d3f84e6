import { expect, test } from 'vitest'
import { importConversation } from './import-conversation.ts'

const request = { messages: [{ role: 'user', content: 'Refund it.' }] }
const chunk = (delta: object, finish: string | null = null) => ({
  object: 'chat.completion.chunk',
  model: 'm',
  choices: [{ delta, finish_reason: finish }],
})
const chunks: any[] = [
  chunk({ content: 'At ' }),
  chunk({ content: 'once.', tool_calls: [{ index: 0, id: 'c1', function: { name: 'refund', arguments: '{"id"' } }] }),
  chunk({ tool_calls: [{ index: 0, function: { arguments: ': 7}' } }] }, 'tool_calls'),
]

test('a logged stream is read as its text, or as its events', () => {
  const text = `${chunks.map((data) => `data: ${JSON.stringify(data)}\n\n`).join('')}data: [DONE]\n\n`
  for (const response of [text, { body: text }, chunks]) {
    expect(importConversation({ request, response }, 'a')).toMatchObject({
      input: 'Refund it.',
      output: 'At once.',
      tool_calls: [{ name: 'refund', arguments: { id: 7 } }],
      fingerprint: { model: 'm' },
    })
  }
})

test("a provider's refusal is a failed run, and does not stop the import", () => {
  const response = { body: '{"error": {"message": "No such model."}}' }
  expect(importConversation({ request, response }, 'a')).toMatchObject({
    input: 'Refund it.',
    error: { message: 'No such model.' },
  })
})

test("a response beside its request's messages gives its calls", () => {
  expect(importConversation({ ...request, response: chunks }, 'a')).toMatchObject({
    output: 'At once.',
    tool_calls: [{ name: 'refund' }],
  })
})
