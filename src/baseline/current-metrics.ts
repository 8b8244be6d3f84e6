import type { Baseline } from '../domain/baseline.ts'
import { hashOf } from '../domain/hash.ts'
import type { Suite } from '../domain/suite.ts'

/** By name: a digest of each of the suite's own metrics. */
export function metricHashes({ metrics }: Suite): Record<string, string> {
  return Object.fromEntries(Object.entries(metrics).map(([name, definition]) => [name, hashOf(definition)]))
}

/** The baseline without the values of metrics that have since been edited or removed, which would read as a shift. */
export function withCurrentMetrics(baseline: Baseline, suite: Suite): Baseline {
  const hashes = metricHashes(suite)
  const outdated = new Set(
    Object.keys(baseline.metric_hashes).filter((name) => baseline.metric_hashes[name] !== hashes[name]),
  )
  if (outdated.size === 0) return baseline
  const cases = Array.from(baseline.cases, ([id, pooled]) => {
    const runs = pooled.runs.map((run) => ({
      ...run,
      metrics: Object.fromEntries(Object.entries(run.metrics).filter(([name]) => !outdated.has(name))),
    }))
    return [id, { ...pooled, runs }] as const
  })
  return { ...baseline, cases: new Map(cases) }
}
