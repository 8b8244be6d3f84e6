import type { Baseline, PooledCase } from '../domain/baseline.ts'
import type { Property } from '../domain/property.ts'
import type { RunRecord } from '../domain/run.ts'
import type { Suite } from '../domain/suite.ts'
import { snapshotSchema } from './changes/snapshot-schema.ts'
import { storedCases } from './changes/stored-cases.ts'

/**
 * A crash fails a distributional property, and is no violation of a blocking one. So where a severity has changed since
 * the baseline was stored, its crashes would read as a drop in the rate, or as a violation that excuses a real one.
 */
export function withCurrentSeverities(baseline: Baseline, suite: Suite): Baseline {
  const snapshot = snapshotSchema.safeParse(baseline.snapshot).data
  const stored = snapshot && storedCases(snapshot)
  const cases = new Map<string, PooledCase>(baseline.cases)
  for (const { id, properties } of suite.cases) {
    const pooled = cases.get(id)
    const before = stored?.get(id)?.profile.properties ?? []
    const changed = properties.filter(
      (now) => now.scope === 'run' && before.some((old) => old.id === now.id && old.severity !== now.severity),
    )
    if (pooled && changed.length > 0)
      cases.set(id, { ...pooled, runs: pooled.runs.map((run) => recounted(run, changed)) })
  }
  return { ...baseline, cases }
}

function recounted(run: RunRecord, changed: Property[]): RunRecord {
  if (run.error !== 'crash') return run
  const outcomes = { ...run.outcomes }
  for (const { id, severity } of changed) {
    if (severity === 'distributional') outcomes[id] = 'fail'
    else delete outcomes[id]
  }
  return { ...run, outcomes }
}
