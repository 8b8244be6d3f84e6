import { expect, test } from 'vitest'
import { Breaker, type Failure } from './breaker.ts'

function breakerOf(concurrency: number) {
  const clock = { now: 0 }
  const breaker = new Breaker(concurrency, () => clock.now)
  const fail = (times: number, failure: Failure = 'unreachable') =>
    Array.from({ length: times }, () => breaker.failed(failure, 'The server refused.'))
  return { clock, breaker, fail }
}

test('retries are suspended, then calls, and an answer in between restores both', () => {
  const { clock, breaker, fail } = breakerOf(1)
  fail(7)
  expect(breaker.isDown).toBe(false)
  fail(1)
  expect([breaker.isDown, breaker.hopeless()]).toEqual([true, undefined])
  breaker.answered()
  expect(breaker.isDown).toBe(false)
  fail(8)
  clock.now = 70_000
  expect(breaker.hopeless()).toBe('The server refused.')
})

test('a few calls that fail slowly count as an outage too', () => {
  const { clock, breaker, fail } = breakerOf(32)
  fail(1)
  clock.now = 70_000
  fail(1)
  expect(breaker.isDown).toBe(true)
})

test('a server that throttles keeps its retries for a while', () => {
  const { clock, breaker, fail } = breakerOf(1)
  fail(50, 'throttled')
  expect(breaker.isDown).toBe(false)
  clock.now = 21_000
  fail(1, 'throttled')
  expect(breaker.isDown).toBe(true)
})

test('three refusals end the calls at once, and one probe now and then lets the service come back', () => {
  const { clock, breaker, fail } = breakerOf(8)
  fail(3, 'refused')
  expect(breaker.hopeless()).toBe('The server refused.')
  clock.now = 31_000
  expect([breaker.hopeless(), breaker.hopeless()]).toEqual([undefined, 'The server refused.'])
  breaker.answered()
  expect(breaker.hopeless()).toBeUndefined()
})
