import { ownValue } from '../../domain/own-value.ts'
import type { SuiteChange } from '../../domain/result.ts'
import { RECHECK_RUNS } from '../../domain/suite.ts'
import { code, plural } from '../../domain/text.ts'
import type { Snapshot } from './snapshot-schema.ts'

type Scalar = Exclude<keyof Snapshot['gate'], 'floors' | 'recheck_runs' | 'metrics' | 'cases_set'>
type Setting = number | string | undefined

/** For each setting, a number that rises as the gate lets more through. */
const LOOSENESS: Record<Scalar, (value: Setting) => number> = {
  alpha: (value) => -Number(value),
  min_drop: Number,
  max_error_rate: Number,
  detect_drop: Number,
  regressions: (value) => Number(value === 'warn'),
  cases: (value) => (value === undefined ? 0.5 : Number(value === 'warn')),
  reshuffles: (value) => Number(value === 'warn'),
  existing_violations: (value) => Number(value === 'warn'),
}

/** What happened to `gate` and `budget`. */
export function gateChanges(before: Snapshot, after: Snapshot): SuiteChange[] {
  // Where `cases_set` is absent, `warn` was the default and may not have been written.
  const settingOf = ({ gate }: Snapshot, key: Scalar): Setting =>
    key === 'cases' && gate.cases === 'warn' && !(gate.cases_set ?? after.gate.cases_set) ? undefined : gate[key]
  const settings = (Object.keys(LOOSENESS) as Scalar[]).map((key) =>
    compare(`gate.${key}`, settingOf(before, key), settingOf(after, key), LOOSENESS[key]),
  )
  const metrics = Object.keys({ ...before.gate.metrics, ...after.gate.metrics }).map((name) =>
    compare(`gate.metrics.${name}`, ownValue(before.gate.metrics, name), ownValue(after.gate.metrics, name), (limit) =>
      limit === undefined ? Infinity : Number.parseFloat(String(limit)),
    ),
  )
  const floors = Object.keys({ ...before.gate.floors, ...after.gate.floors }).map((slice) =>
    compare(
      `gate.floors.${slice}`,
      ownValue(before.gate.floors, slice),
      ownValue(after.gate.floors, slice),
      (floor) => -Number(floor ?? 0),
    ),
  )
  // A smaller budget leaves tests open that more runs would have decided.
  const budgets = (['runs', 'usd', 'minutes'] as const).map((key) =>
    compare(`budget.${key}`, before.budget[key], after.budget[key], (most) => -Number(most ?? Infinity)),
  )
  return [...settings, ...metrics, ...floors, ...budgets, recheckChanges(before, after)].flat()
}

function compare(name: string, old: Setting, now: Setting, looseness: (value: Setting) => number): SuiteChange[] {
  if (old === now) return []
  const weakens = looseness(now) > looseness(old)
  const show = (value: Setting): string => (typeof value === 'string' ? code(value) : String(value ?? 'none'))
  const message = `${code(name)} went from ${show(old)} to ${show(now)}.`
  return [{ kind: weakens ? 'gate_loosened' : 'gate_tightened', weakens, message }]
}

/** A recheck can clear a regression, and the fewer its runs, the more real ones it clears. */
function recheckChanges({ gate: old }: Snapshot, { gate: now }: Snapshot): SuiteChange[] {
  if (old.recheck_runs === now.recheck_runs) return []
  const weakens = (now.recheck_runs ?? Infinity) < (old.recheck_runs ?? RECHECK_RUNS)
  const show = (runs: number | undefined): string => (runs === undefined ? 'off' : `${plural(runs, 'run')} a case`)
  const message = `\`gate.recheck\` went from ${show(old.recheck_runs)} to ${show(now.recheck_runs)}.`
  return [{ kind: weakens ? 'gate_loosened' : 'recheck_changed', weakens, message }]
}
