import * as z from 'zod'
import type { PooledCase } from '../domain/baseline.ts'
import { sampleSchema } from '../domain/excerpt.ts'
import { jsonText } from '../domain/json.ts'
import { ownValue } from '../domain/own-value.ts'
import type { FaultKind, RunRecord, Status } from '../domain/run.ts'

const STATUS_LETTERS: Record<Status, string> = { pass: 'p', fail: 'f', error: 'e' }
const STATUSES: Record<string, Status> = { p: 'pass', f: 'fail', e: 'error' }
const FAULT_LETTERS: Record<FaultKind, string> = { crash: 'c', transient: 't', unavailable: 'u' }
const FAULTS: Record<string, FaultKind> = { c: 'crash', t: 'transient', u: 'unavailable' }

/** Values that repeat: each distinct one once, and for each run its index, or null. */
function repeated<Value extends z.ZodType>(value: Value): z.ZodType<Repeated<z.output<Value>>> {
  return z
    .object({ values: z.array(value), runs: z.array(z.int().min(0).nullable()) })
    .refine(({ values, runs }) => runs.every((index) => index === null || index < values.length))
}

interface Repeated<Value> {
  values: Value[]
  runs: (number | null)[]
}

/** A pooled case in `baseline.json`. It is stored by column, with one entry for each run, oldest first. */
export const storedCaseSchema = z
  .object({
    id: z.string(),
    hash: z.string(),
    updated_at: z.string(),
    /** `-`, or `c` for a crash. Its length is the number of runs. */
    runs: z.string().regex(/^[-ctu]*$/),
    /** Their names in the store of runs, with a space between. One that has none is `-`. */
    ids: z.string().optional(),
    properties: z.record(
      z.string(),
      z.object({
        hash: z.string(),
        outcomes: z.string().regex(/^[-pfe]*$/),
        status: z.enum(['pass', 'fail', 'error']).optional(),
      }),
    ),
    metrics: z.record(z.string(), z.array(z.union([z.number(), z.string(), z.null()]))),
    spent_usd: z.array(z.number().nullable()).optional(),
    routes: repeated(z.array(z.string())).optional(),
    fingerprints: repeated(z.record(z.string(), z.string())).optional(),
    environment: z.record(z.string(), z.string()),
    samples: z.array(sampleSchema),
  })
  .refine(({ runs, ids, properties, metrics, spent_usd: spent, routes, fingerprints }) => {
    const columns = [
      ...Object.values(properties).map(({ outcomes }) => outcomes),
      ...Object.values(metrics),
      ids?.split(' '),
      spent,
      routes?.runs,
      fingerprints?.runs,
    ]
    return columns.every((column) => column === undefined || column.length === runs.length)
  })
export type StoredCase = z.infer<typeof storedCaseSchema>

export function storeCase(id: string, pooled: PooledCase): StoredCase {
  const { runs } = pooled
  const metricNames = new Set(runs.flatMap((run) => Object.keys(run.metrics)))
  const properties = Object.entries(pooled.property_hashes).map(([property, hash]) => {
    const outcomes = runs.map((run) => STATUS_LETTERS[run.outcomes[property] as Status] ?? '-').join('')
    return [property, { hash, outcomes, status: ownValue(pooled.caseOutcomes, property) }] as const
  })
  return {
    id,
    hash: pooled.hash,
    updated_at: pooled.updated_at,
    runs: runs.map(({ error }) => (error ? FAULT_LETTERS[error] : '-')).join(''),
    ids: runs.some((run) => run.id) ? runs.map((run) => run.id ?? '-').join(' ') : undefined,
    properties: Object.fromEntries(properties),
    metrics: Object.fromEntries(
      [...metricNames].map((name) => [name, runs.map((run) => ownValue(run.metrics, name) ?? null)]),
    ),
    spent_usd: runs.some((run) => run.spent_usd !== undefined) ? runs.map((run) => run.spent_usd ?? null) : undefined,
    routes: withoutRepeats(runs.map((run) => run.route)),
    fingerprints: withoutRepeats(runs.map((run) => run.fingerprint)),
    environment: pooled.environment,
    samples: pooled.samples,
  }
}

export function restoreCase(stored: StoredCase): PooledCase {
  const properties = Object.entries(stored.properties)
  const metrics = Object.entries(stored.metrics)
  const ids = stored.ids?.split(' ').map((id) => (id === '-' ? undefined : id))
  const runs = Array.from(stored.runs, (fault, at): RunRecord => {
    const run: RunRecord = {
      id: ids?.[at],
      run: at + 1,
      outcomes: {},
      error: FAULTS[fault],
      metrics: {},
      route: valueOfRun(stored.routes, at),
      fingerprint: valueOfRun(stored.fingerprints, at),
      spent_usd: stored.spent_usd?.[at] ?? undefined,
    }
    for (const [id, { outcomes }] of properties) {
      const status = STATUSES[outcomes.charAt(at)]
      if (status) run.outcomes[id] = status
    }
    for (const [name, values] of metrics) {
      const value = values[at]
      if (value !== null && value !== undefined) run.metrics[name] = value
    }
    return run
  })
  return {
    hash: stored.hash,
    property_hashes: Object.fromEntries(properties.map(([id, { hash }]) => [id, hash])),
    runs,
    caseOutcomes: Object.fromEntries(properties.flatMap(([id, { status }]) => (status ? [[id, status]] : []))),
    samples: stored.samples,
    environment: stored.environment,
    updated_at: stored.updated_at,
  }
}

function withoutRepeats<Value>(column: (Value | undefined)[]): Repeated<Value> | undefined {
  const values: Value[] = []
  const indexes = new Map<string, number>()
  const runs = column.map((value) => {
    if (value === undefined) return null
    const key = jsonText(value)
    if (!indexes.has(key)) indexes.set(key, values.push(value) - 1)
    return indexes.get(key) ?? null
  })
  return values.length > 0 ? { values, runs } : undefined
}

function valueOfRun<Value>(column: Repeated<Value> | undefined, at: number): Value | undefined {
  return column?.values[column.runs[at] ?? -1]
}
