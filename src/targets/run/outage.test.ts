import { expect, test } from 'vitest'
import { Outage } from './outage.ts'

const refused = { kind: 'transient', message: 'The server refused.' } as const

test('retries are suspended, then calls, and an answer in between restores both', () => {
  let now = 0
  const outage = new Outage(1, () => now)
  const fail = (times: number) => Array.from({ length: times }, () => outage.record(refused))
  fail(7)
  expect(outage.isDown).toBe(false)
  fail(1)
  expect([outage.isDown, outage.hopeless()]).toEqual([true, undefined])
  outage.record(undefined)
  expect(outage.isDown).toBe(false)
  fail(8)
  now = 70_000
  expect(outage.hopeless()).toMatchObject({
    kind: 'transient',
    message: expect.stringContaining('The server refused.'),
  })
})

test('a few runs that fail slowly count as an outage too', () => {
  let now = 0
  const outage = new Outage(32, () => now)
  outage.record(refused)
  now = 70_000
  outage.record(refused)
  expect(outage.isDown).toBe(true)
})

test('a server that throttles keeps its retries for a while', () => {
  let now = 0
  const outage = new Outage(1, () => now)
  for (let run = 0; run < 50; run++) outage.record(refused, 429)
  expect(outage.isDown).toBe(false)
  now = 21_000
  outage.record(refused, 429)
  expect(outage.isDown).toBe(true)
})
