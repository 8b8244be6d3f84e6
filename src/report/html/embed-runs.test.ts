import path from 'node:path'
import { expect, test } from 'vitest'
import { folder, jsonLines } from '#testing/files'
import { aCaseRow, blockedResult, cleanResult, counts } from '#testing/results'
import { digestOf } from '../digest.ts'
import { embedRuns } from './embed-runs.ts'
import { leftOutNote } from './viewer-data.ts'

const aRun = (case_id: string, run: number, status: string, more = {}) => ({
  case_id,
  run,
  seed: 1,
  output: 'text',
  outcomes: { p: { status } },
  metrics: {},
  ...more,
})
const fileOf = (text: string) => path.join(folder({ 'runs.jsonl': text }), 'runs.jsonl')

test('a failing run is kept however many passing ones come before it, and the page says what it lacks', async () => {
  const ids = Array.from({ length: 6000 }, (_, index) => `c${index}`)
  const result = cleanResult({
    runs: 6001,
    cases: [...ids.map((id) => aCaseRow(id, { p: counts('p') })), aCaseRow('last', { p: counts('f') })],
  })
  const embedded = await embedRuns(
    result,
    fileOf(jsonLines([...ids.map((id) => aRun(id, 1, 'pass')), aRun('last', 1, 'fail')])),
  )
  expect(embedded.cases.get('last')?.runs).toMatchObject([{ run: 1, findings: [{ property: 'p', status: 'fail' }] }])
  expect(leftOutNote(digestOf(result), embedded)).toContain('5,000 of 6,001 runs, failing ones first')
})

test('one case with very many failures leaves room for the others', async () => {
  const result = cleanResult({
    cases: [aCaseRow('many', { p: counts('f'.repeat(6000)) }), aCaseRow('one', { p: counts('f') })],
  })
  const runs = [...Array.from({ length: 6000 }, (_, index) => aRun('many', index + 1, 'fail')), aRun('one', 1, 'fail')]
  expect((await embedRuns(result, fileOf(jsonLines(runs)))).cases.get('one')?.runs).toHaveLength(1)
})

test("the first run's input and context serve the whole case, and damaged or foreign lines are passed over", async () => {
  const given = { input: 'Hello', context: [{ id: 'd', text: 'A document' }] }
  const lines = jsonLines([
    aRun('greeting', 2, 'pass'),
    null,
    { case_id: 'greeting' },
    aRun('other', 1, 'pass'),
    aRun('greeting', 1, 'pass', { given }),
  ])
  const { cases } = await embedRuns(cleanResult(), fileOf(`{"case_id\n${lines}`))
  expect([...cases]).toMatchObject([['greeting', { given, runs: [{ run: 1 }, { run: 2 }] }]])
})

test('without a file of runs, the runs that the result quotes are shown', async () => {
  const { cases, complete } = await embedRuns(blockedResult(), path.join(folder(), 'runs.jsonl'))
  expect(complete).toBe(false)
  expect(cases.get('cancel_with_fee')?.runs).toMatchObject([{ run: 2, output: 'You can cancel at any time.' }])
})
