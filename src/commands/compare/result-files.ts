import fs from 'node:fs'
import path from 'node:path'
import { hashOf } from '../../domain/hash.ts'
import { asText, isObject, type Json, type JsonObject } from '../../domain/json.ts'
import { type Place, UsageError } from '../../domain/problem.ts'
import type { CheckedRun, Outcome } from '../../domain/run.ts'
import { clip, code } from '../../domain/text.ts'
import { valueAt } from '../../files/entry.ts'
import { formatOf } from '../../files/format.ts'
import { readEntries } from '../../files/read-entries.ts'
import { readJUnit } from '../../files/read-junit.ts'
import { readRecords } from '../../files/read-records.ts'
import { readResult } from '../../report/read-result.ts'
import { RUNS_FILE } from '../job/out-folder.ts'

/** The one property of a file that knows only whether each run passed. */
export const PASSED = 'passed'

const YES = /^(true|yes|y|1(\.0+)?|pass(ed)?|ok|success)$/i
const NO = /^(false|no|n|0(\.0+)?|fail(ed|ure)?)$/i
const OWN_COLUMNS = ['case', 'case_id', PASSED, 'slice', 'slices', 'input', 'output', 'run', 'seed']
/** promptfoo's `failureReason` for a call that ended in error. */
const PROVIDER_ERROR = 2

/** Runs that another job or tool has made and checked. */
export interface FileSide {
  name: string
  file: string
  runs: CheckedRun[]
  slices: Map<string, string[]>
  /** Set for Passband's own runs, which today's suite can check again: the properties that are no enforced rates. */
  own?: { invariants: string[]; unenforced: string[] }
}

interface Row extends Partial<CheckedRun> {
  case_id: string
  slices?: string[]
  /** Tells apart the sides of a file that holds several. */
  column?: string
}

/** The sides in a file, or in a job's folder. promptfoo's output has one for each of its providers and prompts. */
export async function readSides(name: string, given: string): Promise<FileSide[]> {
  const isJob = fs.statSync(given).isDirectory() || path.basename(given) === 'result.json'
  const file = isJob ? path.join(given.replace(/result\.json$/, ''), RUNS_FILE) : given
  const sides = new Map<string | undefined, FileSide & { counts: Map<string, number> }>()
  let isOwn = true
  for await (const { slices, column, ...row } of rowsOf(file, () => (isOwn = false))) {
    const side: FileSide & { counts: Map<string, number> } = sides.get(column) ?? {
      name,
      file,
      runs: [],
      slices: new Map(),
      counts: new Map<string, number>(),
    }
    sides.set(column, side)
    const run = side.counts.set(row.case_id, (side.counts.get(row.case_id) ?? 0) + 1).get(row.case_id)!
    side.runs.push({ seed: 0, outcomes: {}, metrics: {}, ...row, run })
    if (slices?.length) side.slices.set(row.case_id, slices)
  }
  if (sides.size === 0)
    throw new UsageError({ place: { file }, message: 'This file holds no run.', remedy: 'Name a file of results.' })
  return Array.from(sides, ([column, side]) => ({
    ...side,
    name: sides.size > 1 ? `${name}: ${column}` : name,
    ...(isOwn && besideRuns(file)),
  }))
}

/** A job's `result.json` knows the slices and the severities. */
function besideRuns(file: string): Partial<FileSide> {
  const resultFile = path.join(path.dirname(file), 'result.json')
  if (path.basename(file) !== RUNS_FILE || !fs.existsSync(resultFile))
    return { own: { invariants: [], unenforced: [] } }
  const { cases, properties } = readResult(resultFile)
  return {
    slices: new Map(cases.map(({ id, slices }) => [id, slices])),
    own: {
      invariants: properties.filter(({ severity }) => severity === 'blocking').map(({ id }) => id),
      unenforced: properties.filter(({ enforced }) => !enforced).map(({ id }) => id),
    },
  }
}

async function* rowsOf(file: string, onForeign: () => void): AsyncGenerator<Row> {
  if (/\.xml$/i.test(file)) {
    onForeign()
    for (const { id, classname, status, message, ms } of await readJUnit(file)) {
      const passed = status === 'skipped' ? undefined : status === 'passed'
      const metrics = numbersIn({ latency_ms: ms ?? null })
      yield {
        case_id: id,
        slices: [classname].filter(Boolean),
        output: message,
        metrics,
        ...outcomeOf(passed, message),
      }
    }
    return
  }
  const records = formatOf(file)?.startsWith('json')
    ? readRecords(file, { keyColumn: 'case' })
    : (await readEntries(file, { keyColumn: 'case' })).map((one) => ({ value: one.value, place: one.placeOf([]) }))
  for await (const { value, place } of records) {
    const record = isObject(value) ? value : {}
    if (typeof record.case_id === 'string' && isObject(record.outcomes)) {
      yield record as unknown as Row
      continue
    }
    onForeign()
    const results = valueAt(record, ['results', 'results']) ?? record.results ?? ('testIdx' in record && [record])
    if (Array.isArray(results)) yield* results.filter(isObject).map(ofPromptfoo)
    else yield ofTable(record, place)
  }
}

function ofTable(row: JsonObject, place: Place): Row {
  const id = row.case ?? row.case_id
  const cell = asText(row[PASSED] ?? '').trim()
  if (id === undefined || !(YES.test(cell) || NO.test(cell))) {
    throw new UsageError({
      place,
      message:
        id === undefined || cell === ''
          ? `This row has no ${code(id === undefined ? 'case' : PASSED)}.`
          : `${code(PASSED)} is ${code(clip(cell, 40))}, which is neither true nor false.`,
      remedy:
        "Give each run a `case` and a `passed` of true or false, or name Passband's runs, JUnit XML or promptfoo's JSON.",
    })
  }
  const slices = [row.slices ?? row.slice ?? []].flat().flatMap((one) => asText(one).split(/[,;|]/))
  return {
    case_id: asText(id).normalize(),
    slices: slices.map((one) => one.trim()).filter(Boolean),
    given: { input: row.input },
    output: row.output,
    metrics: numbersIn(Object.fromEntries(Object.entries(row).filter(([key]) => !OWN_COLUMNS.includes(key)))),
    ...outcomeOf(YES.test(cell)),
  }
}

/** Its number for a test changes with the order and with `--repeat`, so a case is known by its variables. */
function ofPromptfoo(result: JsonObject): Row {
  const at = (...keys: string[]): Json | undefined => valueAt(result, keys) ?? undefined
  const vars = at('testCase', 'vars') ?? result.vars ?? {}
  const label = asText(at('testCase', 'description') ?? Object.values(vars as JsonObject)[0] ?? 'test')
  const cached = at('response', 'cached') === true
  const measured: JsonObject = cached ? {} : { latency_ms: result.latencyMs ?? null, cost_usd: result.cost ?? null }
  const failed = result.failureReason === PROVIDER_ERROR
  const provider = asText(at('provider', 'label') || (at('provider', 'id') ?? ''))
  return {
    case_id: `${clip(label.replaceAll(/\s+/g, ' '), 60)} (${hashOf([vars, label]).slice(0, 6)})`,
    column: `${provider} #${Number(result.promptIdx ?? 0) + 1}`,
    given: { input: vars },
    output: at('response', 'output'),
    error: failed ? { kind: 'crash', message: asText(result.error ?? '') } : undefined,
    metrics: numbersIn({ ...(result.namedScores as JsonObject), score: result.score ?? null, ...measured }),
    ...outcomeOf(result.success === true, asText(at('gradingResult', 'reason') ?? '')),
  }
}

function outcomeOf(passed: boolean | undefined, evidence?: string): { outcomes: Record<string, Outcome> } {
  return { outcomes: { [PASSED]: { status: passed === undefined ? 'error' : passed ? 'pass' : 'fail', evidence } } }
}

function numbersIn(cells: JsonObject): Record<string, number> {
  const entries = Object.entries(cells).filter(([, cell]) => /^-?\d+(\.\d+)?(e-?\d+)?$/i.test(asText(cell).trim()))
  return Object.fromEntries(entries.map(([key, cell]) => [key, Number(cell)]))
}
