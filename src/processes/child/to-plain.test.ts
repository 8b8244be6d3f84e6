import { generateText, streamText } from 'ai'
import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { expect, test } from 'vitest'
import { listen, sendJson } from '#testing/server'
import { settled, toPlain } from './to-plain.ts'

test('built-in values become data', () => {
  const value = {
    map: new Map([['a', new Set([1n])]]),
    at: new Date(0),
    gone: undefined,
    list: [undefined],
    bytes: Buffer.from('a'),
  }
  expect(toPlain(value)).toEqual({ map: { a: [1] }, at: '1970-01-01T00:00:00.000Z', list: [null], bytes: 'YQ==' })
  expect(JSON.stringify(toPlain(JSON.parse('{"__proto__": 1}')))).toBe('{"__proto__":1}')
})

test('an instance gives its getters, without its private parts, cycles and failures', () => {
  class Result {
    _client = { key: 'secret' }
    self = this
    get text() {
      return 'Hi'
    }
    get absent() {
      throw new Error('none')
    }
  }
  expect(toPlain(new Result())).toEqual({ text: 'Hi' })
})

test('a LangChain message has its type and fields', () => {
  class Message {
    lc_kwargs = {}
    content = 'Hi'
    _getType() {
      return 'ai'
    }
    toJSON() {
      return { lc: 1 }
    }
  }
  expect(toPlain({ messages: [new Message()] })).toEqual({ messages: [{ type: 'ai', content: 'Hi' }] })
})

test('a generator of text is joined', async () => {
  async function* words() {
    yield* ['a', 'b']
  }
  expect(await settled(words())).toBe('ab')
})

test("the Vercel AI SDK's results keep their text and steps, streamed or not", async () => {
  const baseURL = await listen((body, response) => {
    const choice = {
      finish_reason: 'stop',
      [JSON.parse(body).stream ? 'delta' : 'message']: { role: 'assistant', content: 'Hi' },
    }
    if (!JSON.parse(body).stream) return sendJson(response, { choices: [choice] })
    response
      .writeHead(200, { 'content-type': 'text/event-stream' })
      .end(`data: ${JSON.stringify({ choices: [choice] })}\n\ndata: [DONE]\n\n`)
  })
  const question = { model: createOpenAICompatible({ name: 'test', baseURL })('m'), prompt: 'Hello' }
  for (const result of [await generateText(question), streamText(question)]) {
    expect(toPlain(await settled(result))).toMatchObject({
      output: 'Hi',
      steps: [{ content: [{ type: 'text', text: 'Hi' }], finishReason: 'stop', response: { modelId: 'm' } }],
    })
  }
})
