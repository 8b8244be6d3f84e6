import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { WorkerPool } from './pool.ts'

beforeEach(() => void vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setImmediate', 'performance'] }))
afterEach(() => void vi.useRealTimers())

const wait = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms))

/** Runs work of these durations on a pool of eight whose members take 50 ms to start. */
async function simulate(durations: number[], mostMembers = Infinity) {
  let started = 0
  const pool = new WorkerPool(8, async () => {
    await wait(50)
    if (started >= mostMembers) throw new Error('The port is taken.')
    started++
    return { alive: true, close: async () => {} }
  })
  const startedAt = performance.now()
  const work = durations.map(async (ms) => {
    const member = await pool.acquire()
    await wait(ms)
    pool.release(member)
    return performance.now() - startedAt
  })
  await vi.runAllTimersAsync()
  return { started, endedAt: await Promise.all(work), pool }
}

const times = (count: number, ms: number) => Array.from({ length: count }, () => ms)

test('fast work costs one process, even if the first run warms up', async () => {
  expect((await simulate([60, ...times(200, 5)])).started).toBe(1)
})

test('slow work gets the full size at once, and no more than is waiting', async () => {
  expect((await simulate(times(100, 30))).started).toBe(8)
  expect((await simulate(times(3, 1000))).started).toBe(3)
})

test('a long first run does not hold the growth back', async () => {
  expect(Math.max(...(await simulate(times(8, 30_000))).endedAt)).toBeLessThan(30_500)
})

test('one run that hangs among fast ones costs one more process', async () => {
  const { started, endedAt } = await simulate([...times(10, 1), 120_000, ...times(10, 1)])
  expect(started).toBe(2)
  expect(endedAt.at(-1)).toBeLessThan(500)
})

test('a process that cannot start beside others fails no work', async () => {
  const { endedAt, pool } = await simulate(times(20, 200), 1)
  expect(endedAt).toHaveLength(20)
  expect(pool.growthError).toEqual(new Error('The port is taken.'))
})
