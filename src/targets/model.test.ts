import { expect, test } from 'vitest'
import { runnerFor } from '#testing/runner'
import { listen, sendJson } from '#testing/server'

const callTo = (name: string) => ({
  content: null,
  tool_calls: [{ id: 'c1', type: 'function', function: { name, arguments: '{"id":7}' } }],
})

/** A provider that gives these answers in turn, and then repeats the last. A number is a status. */
async function modelTarget(answers: (object | number)[], options = {}, testCase = {}) {
  const asked: any[] = []
  const url = await listen((body, response) => {
    const answer = answers[Math.min(asked.push(JSON.parse(body)), answers.length) - 1]
    if (typeof answer === 'number')
      return sendJson(response, { error: { message: 'no' } }, answer, { 'retry-after': '0' })
    const choices = [{ message: { role: 'assistant', ...answer }, finish_reason: 'stop' }]
    sendJson(response, { model: 'small-2026', choices, usage: { prompt_tokens: 10, completion_tokens: 5 } })
  })
  const models = {
    app: { provider: 'openai' as const, model: 'small', base_url: `${url}/v1`, price: { input: 1e5, output: 2e5 } },
  }
  const files = { 'prompt.txt': 'Be brief.', 'note.txt': 'Total: 4', 'scan.png': Buffer.from([0, 255]) }
  return {
    asked,
    url,
    ...(await runnerFor({ model: { name: 'app', system: 'prompt.txt', ...options } }, files, {
      suite: { models },
      case: testCase,
    })),
  }
}

test("the model gets the prompt, the context and the tools' results, failures included", async () => {
  const tools = { look: { description: 'Finds an order', result: { total: 52 } }, refund: { fault: 'error' } }
  const testCase = {
    tools,
    context: [{ id: 'fees', text: 'No fee.' }],
    environment: { parameters: { temperature: 0.2 } },
  }
  const { run, asked } = await modelTarget([callTo('look'), callTo('refund'), { content: 'Sorry' }], {}, testCase)
  expect(await run()).toMatchObject({
    output: 'Sorry',
    tool_calls: [
      { name: 'look', arguments: { id: 7 }, result: { total: 52 } },
      { name: 'refund', error: expect.anything() },
    ],
    usage: { input_tokens: 30, output_tokens: 15, cost_usd: 6 },
    fingerprint: { model: 'small-2026', prompt: expect.stringMatching(/^\w{16}$/) },
  })
  expect(asked[2]).toMatchObject({ temperature: 0.2, tools: [{ function: { description: 'Finds an order' } }, {}] })
  expect(asked[2].messages.map(({ content }: any) => content || '')).toEqual([
    'Be brief.\n\n<document id="fees">\nNo fee.\n</document>',
    'hello',
    '',
    '{"total":52}',
    '',
    expect.stringMatching(/^Error: /),
  ])
})

test('the loop is bounded, and its calls stay on record', async () => {
  const { run } = await modelTarget([callTo('look')], { max_steps: 2 }, { tools: { look: {} } })
  expect(await run()).toMatchObject({
    error: { kind: 'crash', message: expect.stringContaining('max_steps') },
    tool_calls: [{}, {}],
  })
})

test('a 500 is retried, and a 400 is a crash that names the server', async () => {
  const { run, url } = await modelTarget([500, 400])
  expect(await run()).toMatchObject({
    retries: [{ waited_ms: 0 }],
    error: { kind: 'crash', message: expect.stringContaining(url) },
  })
})

test('a conversation keeps its history', async () => {
  const { run, asked } = await modelTarget(
    [{ content: 'one' }, { content: 'two' }],
    {},
    { input: undefined, turns: ['a', 'b'] },
  )
  expect((await run()).output).toBe('two')
  expect(asked[1].messages.map(({ content }: any) => content)).toEqual(['Be brief.', 'a', 'one', 'b'])
})

test('a text file is read into the message, and an image is attached', async () => {
  const { run, asked } = await modelTarget([{ content: '4' }], { user: 'Read: {{ input.note }}' })
  await run({ input: { note: { $file: 'note.txt' }, scan: { $file: 'scan.png' } } })
  expect(asked[0].messages[1].content).toEqual(
    expect.arrayContaining([
      { type: 'text', text: 'Read: Total: 4' },
      { type: 'image_url', image_url: { url: 'data:image/png;base64,AP8=' } },
    ]),
  )
})
