import type { Pool } from '../domain/baseline.ts'
import type { EnvironmentChange } from '../domain/decision.ts'
import { jsonText } from '../domain/json.ts'
import type { RunRecord } from '../domain/run.ts'
import type { Suite } from '../domain/suite.ts'
import type { Tally } from '../domain/tally.ts'
import { MASK } from '../redaction/secrets.ts'
import { flatEnvironment } from './environment.ts'

const MOST_CHANGES = 20

/** What the suite now gives the case, and what its target says of itself, where the baseline had something else. */
export function environmentChanges(suite: Suite, tally: Tally, baseline: Pool | undefined): EnvironmentChange[] {
  const changes = [...settingChanges(suite, tally, baseline), ...fingerprintChanges(tally, baseline)]
  return changes.length > 1 ? distinct(changes) : changes
}

/** The same over all cases, with one example for a name that changed in many ways. */
export function allEnvironmentChanges(suite: Suite, tallies: readonly Tally[], baseline?: Pool): EnvironmentChange[] {
  const changes = distinct(tallies.flatMap((tally) => environmentChanges(suite, tally, baseline)))
  const byName = new Map(changes.toReversed().map((change) => [change.name, change]))
  const shown = changes.length > MOST_CHANGES ? changes.filter((change) => byName.get(change.name) === change) : changes
  return shown.slice(0, MOST_CHANGES)
}

export function settingChanges(suite: Suite, tally: Tally, baseline: Pool | undefined): EnvironmentChange[] {
  const pooled = baseline?.cases.get(tally.case.id)
  if (!pooled) return []
  const before = new Map(Object.entries(pooled.environment))
  const after = new Map(Object.entries(flatEnvironment(tally.case.environment, suite.secrets)))
  return [...new Set([...before.keys(), ...after.keys()])]
    .map((name) => ({ name, baseline: before.get(name) ?? null, current: after.get(name) ?? null }))
    .filter((change) => change.baseline !== change.current && change.current !== MASK)
}

/** A provider may serve from several builds at once, so a value has changed only if the pool never saw it. */
export function fingerprintChanges(tally: Tally, baseline: Pool | undefined): EnvironmentChange[] {
  const after = fingerprintValues(tally.runs)
  if (after.size === 0) return []
  const before = fingerprintValues(baseline?.cases.get(tally.case.id)?.runs ?? [])
  return [...after].flatMap(([name, values]) => {
    const known = before.get(name)
    const current = values.find((value) => !known?.includes(value))
    if (!known || current === undefined || differsEveryRun(known)) return []
    return [{ name, baseline: known.at(-1)!, current }]
  })
}

function fingerprintValues(runs: readonly RunRecord[]): Map<string, string[]> {
  const values = new Map<string, string[]>()
  for (const { fingerprint } of runs) {
    if (!fingerprint) continue
    for (const [name, value] of Object.entries(fingerprint)) {
      const seen = values.get(name)
      if (seen) seen.push(value)
      else values.set(name, [value])
    }
  }
  return values
}

/** Such as a request's id, which says nothing about the environment. */
function differsEveryRun(values: readonly string[]): boolean {
  return values.length > 2 && new Set(values).size === values.length
}

function distinct(changes: readonly EnvironmentChange[]): EnvironmentChange[] {
  return [...new Map(changes.map((change) => [jsonText(change), change])).values()]
}
