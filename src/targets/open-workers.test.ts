import { expect, test } from 'vitest'
import { runnerFor } from '#testing/runner'

const APP = `import fs from 'node:fs'
const log = fs.openSync('begun', 'a')
let running = 0
export default async ({ run, turn }) => {
  fs.writeSync(log, run + '\\n')
  if (run % 150 === 0) process.exit(1)
  if (run % 70 === 0) throw new Error('run ' + run)
  if (++running > 1) return 'overlapped'
  await (run === 380 && new Promise((go) => setTimeout(go, 50)))
  running--
  return turn ? process.pid : run
}`

test('each of many quick runs is made once, alone, and gets its own reply or its own fault', async () => {
  const { runs, read } = await runnerFor({ module: 'app.mjs' }, { 'app.mjs': APP })
  const numbers = Array.from({ length: 400 }, (_, index) => index + 1)
  const due = (run: number) => {
    if (run % 150 === 0) return 'The process exited with code 1 before it replied.'
    return run % 70 === 0 ? `Error: run ${run}` : run
  }
  expect((await runs(400)).map(({ output, error }) => error?.message ?? output)).toEqual(numbers.map(due))
  const begun = read('begun').trim().split('\n').map(Number)
  expect(begun.toSorted((a, b) => a - b)).toEqual(numbers)
})

test('a conversation among quick runs keeps one process, and is not hit by their faults', async () => {
  const { run } = await runnerFor({ module: 'app.mjs' }, { 'app.mjs': APP })
  const made = await Promise.all(
    Array.from({ length: 200 }, (_, index) => run(index % 50 === 0 ? { turns: ['a', 'b'] } : {}, index + 1)),
  )
  const pids = made.flatMap(({ turns }) => (turns ? [new Set(turns.map(({ output }) => output))] : []))
  expect(pids.map((set) => [...set])).toEqual(Array.from({ length: 4 }, () => [expect.any(Number)]))
})
