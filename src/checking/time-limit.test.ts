import { expect, test } from 'vitest'
import { Patience } from './patience.ts'
import { runLimited } from './time-limit.ts'

test('only the task that is slow by itself times out', () => {
  const ends: string[] = []
  const task = (name: string, work: () => unknown) => ({
    run() {
      work()
      ends.push(name)
    },
    timedOut: () => void ends.push(`${name} timed out`),
  })
  runLimited(
    [task('before', () => 1), task('slow', () => /^(?=a)(a+)+$/.test(`${'a'.repeat(60)}!`)), task('after', () => 1)],
    300,
  )
  expect(ends).toEqual(['before', 'slow timed out', 'after'])
})

test('a task with a longer limit of its own begins again under it', () => {
  const ends: string[] = []
  let attempts = 0
  const run = (): void => {
    if (++attempts === 1) /^(?=a)(a+)+$/.test(`${'a'.repeat(60)}!`)
    ends.push('done')
  }
  runLimited([{ run, limitMs: 600_000, timedOut: () => void ends.push('timed out') }], 300)
  expect(ends).toEqual(['done'])
})

test('time in which a task does not get the processor is not held against it', () => {
  const ends: string[] = []
  const run = (): void => {
    for (let pause = 0; pause < 30; pause++) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10)
    ends.push('done')
  }
  runLimited([{ run, timedOut: () => void ends.push('timed out') }], 150)
  expect(ends).toEqual(['done'])
})

test('a check that keeps timing out is given up, and one that rarely does is not', () => {
  const timingOut = (every: number) => () => {
    const patience = new Patience()
    for (let run = 1; run <= 4 * every; run++) {
      patience.begin()
      if (run % every === 0) patience.timedOut()
    }
  }
  expect(timingOut(1)).toThrow('on 3 earlier runs')
  expect(timingOut(100)).not.toThrow()
})
