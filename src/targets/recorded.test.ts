import { expect, test } from 'vitest'
import { jsonLines } from '#testing/files'
import { runnerFor } from '#testing/runner'

async function recorded(lines: object[] | string) {
  const { runner, testCase } = await runnerFor(
    { recorded: 'runs.jsonl' },
    { 'runs.jsonl': typeof lines === 'string' ? lines : jsonLines(lines) },
  )
  const runs = []
  for await (const run of runner.recorded([testCase])) runs.push(run)
  return { runs }
}

test('runs are numbered in order', async () => {
  const { runs } = await recorded([
    { case_id: 'a', run: 9, output: 0 },
    { case_id: 'a', state: 1 },
  ])
  expect(runs).toEqual([
    { case_id: 'a', run: 1, seed: 0, output: 0 },
    { case_id: 'a', run: 2, seed: 0, state: 1 },
  ])
})

test('the lines of runs.jsonl keep their errors, turns, retries and latency, and gain no trace', async () => {
  const calls = [{ name: 'refund', arguments: {} }]
  const failed = {
    case_id: 'a',
    run: 1,
    seed: 4,
    error: { kind: 'transient', message: '429' },
    retries: [{ message: '429', waited_ms: 5, tool_calls: calls }],
  }
  const messages = [
    { role: 'user', content: 'hi' },
    { role: 'assistant', content: 'yes' },
  ]
  const talk = {
    case_id: 'a',
    run: 2,
    seed: 5,
    output: 'yes',
    messages,
    turns: [{ user: 'hi', output: 'yes', latency_ms: 3 }],
    latency_ms: 3,
  }
  expect((await recorded([failed, { ...talk, outcomes: {} }])).runs).toEqual([failed, talk])
})

test('a reply that is not understood is a failed run that names its line', async () => {
  const { runs } = await recorded([
    { case_id: 'a', output: 1 },
    { case_id: 'a', messages: [{ foo: 1 }] },
  ])
  expect(runs[1]).toMatchObject({ run: 2, error: { kind: 'crash', message: expect.stringContaining('runs.jsonl:2') } })
})

test.each(['{"output": 1}', '{"case_id": "aa", "output": 1}', '{"case_id": "a", oops}'])(
  'the line %s is refused by its number',
  async (line) => {
    await expect(recorded(`{"case_id": "a", "output": 1}\n${line}\n`)).rejects.toThrow(/runs\.jsonl:2:/)
  },
)
