import type { Pool } from '../../domain/baseline.ts'
import type { Case } from '../../domain/case.ts'

/** Deals the cases to `count` shards, the longest first and each to the shard with the least work so far. */
export function shareOut(
  cases: Case[],
  count: number,
  runsOf: (testCase: Case) => number,
  baseline: Pool | undefined,
): Case[][] {
  const recordedMs = new Map(cases.map((testCase) => [testCase, meanLatencyMs(testCase, baseline)]))
  const known = [...recordedMs.values()].filter((ms) => ms !== undefined).toSorted((a, b) => a - b)
  const typicalMs = known[known.length >> 1] ?? 1
  const work = cases.map((testCase) => ({
    testCase,
    ms: Math.max(1, runsOf(testCase)) * (recordedMs.get(testCase) ?? typicalMs),
  }))
  const shards = Array.from({ length: count }, () => ({ cases: [] as Case[], ms: 0 }))
  for (const { testCase, ms } of work.toSorted((a, b) => b.ms - a.ms)) {
    const lightest = shards.reduce((best, shard) => (shard.ms < best.ms ? shard : best))
    lightest.cases.push(testCase)
    lightest.ms += ms
  }
  return shards.map((shard) => shard.cases)
}

function meanLatencyMs({ id }: Case, baseline: Pool | undefined): number | undefined {
  const latencies = (baseline?.cases.get(id)?.runs ?? [])
    .map(({ metrics }) => metrics.latency_ms)
    .filter((ms) => typeof ms === 'number')
  return latencies.length === 0 ? undefined : Math.max(1, latencies.reduce((sum, ms) => sum + ms, 0) / latencies.length)
}
