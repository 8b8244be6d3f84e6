import { createAnthropic } from '@ai-sdk/anthropic'
import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { generateText, jsonSchema, stepCountIs, streamText } from 'ai'
import OpenAI from 'openai'
import { describe, expect, test } from 'vitest'
import { question, worldsOf } from '#testing/world'

const calls = [
  { name: 'weather', arguments: { city: 'São Paulo', days: 2 } },
  { name: 'time', arguments: {} },
]
const script = [{ text: 'Let me look.', tool_calls: calls }, 'It is 21 °C, and noon.']
const trace = [
  { ...calls[0], result: 'result of weather' },
  { ...calls[1], result: 'result of time' },
]
const scripted = async (steps: unknown[] = script) => {
  const job = await worldsOf({ gateway: { script: steps as never } })
  return { ...job, ...(await job.begin()) }
}

describe.each([false, true])('streamed: %s', (streamed) => {
  test('Chat Completions', async () => {
    const { openai, finish, strays } = await scripted()
    const messages: any[] = question().messages
    const ask = () =>
      streamed
        ? openai.chat.completions
            .stream({ model: 'm', messages, stream_options: { include_usage: true } })
            .finalChatCompletion()
        : openai.chat.completions.create({ model: 'm', messages })
    const { message } = (await ask()).choices[0]!
    expect(message.content).toBe('Let me look.')
    const results = message.tool_calls!.map((call: any) => ({
      role: 'tool',
      tool_call_id: call.id,
      content: `result of ${call.function.name}`,
    }))
    messages.push(message, ...results)
    expect((await ask()).choices[0]?.message.content).toBe(script[1])
    const usage = { input_tokens: expect.any(Number), cost_usd: 0 }
    expect(finish()).toMatchObject({ tool_calls: trace, finish_reasons: ['tool_calls', 'stop'], usage })
    expect(strays).toEqual([])
  })

  test('Responses', async () => {
    const { openai, finish } = await scripted()
    const ask = (body: any): Promise<any> =>
      streamed
        ? openai.responses.stream({ model: 'm', ...body }).finalResponse()
        : openai.responses.create({ model: 'm', ...body })
    const first = await ask({ input: 'Hello' })
    const input = first.output
      .slice(1)
      .map(({ call_id, name }: any) => ({ type: 'function_call_output', call_id, output: `result of ${name}` }))
    expect((await ask({ input, previous_response_id: first.id })).output[0].content[0].text).toBe(script[1])
    expect(finish()).toMatchObject({ tool_calls: trace, finish_reasons: ['completed', 'completed'] })
  })

  test('Messages', async () => {
    const { anthropic, finish } = await scripted()
    const messages: any[] = question().messages
    const body = { model: 'm', max_tokens: 99, messages }
    const ask = (): Promise<any> =>
      streamed ? anthropic.messages.stream(body).finalMessage() : anthropic.messages.create(body)
    const { content } = await ask()
    expect(content.slice(1).map((block: any) => block.input)).toEqual(calls.map((call) => call.arguments))
    const results = content
      .slice(1)
      .map(({ id, name }: any) => ({ type: 'tool_result', tool_use_id: id, content: `result of ${name}` }))
    messages.push({ role: 'assistant', content }, { role: 'user', content: results })
    expect((await ask()).content[0].text).toBe(script[1])
    expect(finish()).toMatchObject({ tool_calls: trace, finish_reasons: ['tool_use', 'end_turn'] })
  })

  test.each(['openai', 'anthropic'])("the AI SDK's tool loop with %s", async (provider) => {
    const { env, finish } = await scripted()
    const model =
      provider === 'openai'
        ? createOpenAICompatible({ name: 'openai', baseURL: env.OPENAI_BASE_URL! })('m')
        : createAnthropic({ baseURL: env.ANTHROPIC_BASE_URL, apiKey: env.ANTHROPIC_API_KEY })('m')
    const tool = (name: string) => ({
      inputSchema: jsonSchema({ type: 'object' }),
      execute: async () => `result of ${name}`,
    })
    const tools = { weather: tool('weather'), time: tool('time') }
    const options = { model, prompt: 'Hello', tools, maxOutputTokens: 99, stopWhen: stepCountIs(5) }
    expect(await (streamed ? streamText(options) : await generateText(options)).text).toBe(script[1])
    expect(finish().tool_calls).toEqual(trace)
  })
})

test("a scripted error is the SDK's own, and uncaught it is a crash", async () => {
  const { openai, world } = await scripted([{ error: { status: 429, message: 'Slow down' }, times: 3 }])
  const error = await openai.chat.completions.create(question()).catch((thrown) => thrown)
  expect([error instanceof OpenAI.RateLimitError, error.message]).toEqual([true, '429 Slow down'])
  expect(world.blame({ kind: 'transient', message: error.message }).kind).toBe('crash')
})

test('malformed arguments and a truncated reply reach the application as they are', async () => {
  const { openai, finish } = await scripted([{ tool_calls: [{ name: 'f', arguments: '{"a":' }], truncated: true }])
  const { choices } = await openai.chat.completions.create(question())
  expect(choices[0]).toMatchObject({
    finish_reason: 'length',
    message: { tool_calls: [{ function: { arguments: '{"a":' } }] },
  })
  expect(finish().tool_calls).toEqual([{ name: 'f', arguments: '{"a":' }])
})

test('a request that the script cannot answer ends the run, and is never live', async () => {
  const over = await scripted([])
  await expect(over.openai.chat.completions.create(question())).rejects.toThrow("after the script's 0 steps")
  const other = await scripted()
  await expect(other.openai.embeddings.create({ model: 'm', input: 'a' })).rejects.toThrow('/embeddings')
  expect([over.world.fault?.kind, other.world.fault?.kind, over.strays, other.strays]).toEqual([
    'crash',
    'unavailable',
    [],
    [],
  ])
})

test('the report says what a script proves, and that steps were left', async () => {
  const { openai, finish, worlds } = await scripted()
  await openai.chat.completions.create(question())
  finish()
  const message = expect.stringContaining('proves nothing about the model')
  expect(worlds.warnings()).toMatchObject([
    { kind: 'scripted_model', case_id: 'a', message },
    { kind: 'script_unused' },
  ])
})

test('a placeholder stands in only for a key that is not set', async () => {
  const { begin } = await worldsOf({ gateway: { script } }, { host: { env: { OPENAI_API_KEY: 'own' } } })
  const { env } = await begin()
  expect([env.OPENAI_API_KEY, env.ANTHROPIC_API_KEY]).toEqual([undefined, 'passband-no-key'])
})
