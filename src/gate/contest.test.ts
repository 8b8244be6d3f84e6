import { expect, test } from 'vitest'
import { aCase } from '#testing/samples'
import type { RunRecord } from '../domain/run.ts'
import { emptyTally } from '../domain/tally.ts'
import { standingOf } from './contest.ts'

function sideWith(...times: number[]) {
  const runs = times.map((ms) => ({ outcomes: {}, metrics: { latency_ms: ms } }) as unknown as RunRecord)
  return {
    name: 's',
    tallies: Array.from({ length: 30 }, (_, at) => ({ ...emptyTally(aCase({ id: `c${at}` })), runs })),
  }
}

test.each([
  [[900, 30], 'steady'],
  [[900, 400], 'higher'],
])('latencies of %j against 10 and 20 ms are %s', (times, status) => {
  const metrics = new Map([['latency_ms', (run: RunRecord) => run.metrics.latency_ms as number]])
  const standing = standingOf(sideWith(...times), sideWith(10, 20), { alpha: 0.01, rivals: 1, looks: 1, metrics })
  expect(standing.metrics.latency_ms!.difference!.status).toBe(status)
})
