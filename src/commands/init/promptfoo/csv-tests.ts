import { CsvError, parse } from 'csv-parse/sync'
import type { JsonObject } from '../../../domain/json.ts'
import { ownValue } from '../../../domain/own-value.ts'
import type { Entry } from '../../../files/entry.ts'
import { readText } from '../../../files/read-text.ts'
import { isAssertionType } from './assertion-kinds.ts'
import { Unconvertible } from './conversion.ts'

const SHORTHANDS: Record<string, string> = { fn: 'javascript', eval: 'javascript', grade: 'llm-rubric' }
const THRESHOLDS: Record<string, number> = { similar: 0.8, cost: 0.75, latency: 0.75 }
const TEST_COLUMNS = ['description', 'providerOutput', 'threshold']

/** Each row as the test that it would be in YAML. A column is a variable, unless it starts with two underscores. */
export function csvTests(file: string): Entry[] {
  try {
    const text = readText(file).replaceAll(/\r\n?/g, '\n')
    const options = {
      columns: true,
      relax_quotes: true,
      skip_empty_lines: true,
      skip_records_with_empty_values: true,
      info: true,
    } as const
    const rows = parse(text, { ...options, delimiter: separatorOf(text) }) as {
      record: Record<string, string>
      info: { lines: number }
    }[]
    return rows.map(({ record, info }) => ({ value: testOf(record), placeOf: () => ({ file, line: info.lines }) }))
  } catch (error) {
    if (!(error instanceof CsvError)) throw error
    throw new Unconvertible(`It is not valid CSV: ${error.message}`, 'Correct the file.')
  }
}

/** A variable's name holds none of these, so the first in the header is the separator. */
function separatorOf(text: string): string {
  return /^\s*[^,;\t|\r\n]*([,;\t|])/.exec(text)?.[1] ?? ','
}

function testOf(row: Record<string, string>): JsonObject {
  const [test, vars, options, metadata]: [JsonObject, JsonObject, JsonObject, JsonObject] = [{}, {}, {}, {}]
  const assert: JsonObject[] = []
  for (const [header, cell] of Object.entries(row)) {
    const name = header.trim()
    const special = name.slice(2)
    if (!name.startsWith('__')) vars[name] = cell
    else if (cell.trim() === '' || special === 'metric' || /^config:__expected\d*:threshold$/.test(special)) continue
    else if (special.startsWith('expected')) assert.push(assertionOf(cell.trim(), row, name))
    else if (special === 'prefix' || special === 'suffix') options[special] = cell
    else if (special.startsWith('metadata:')) Object.assign(metadata, metadataOf(special.slice(9), cell))
    else test[TEST_COLUMNS.includes(special) ? special : `column ${name}`] = cell
  }
  return { ...test, vars, assert, options, metadata }
}

function metadataOf(key: string, cell: string): JsonObject {
  if (!key.endsWith('[]')) return { [key]: cell }
  return { [key.slice(0, -2)]: cell.split(/(?<!\\),/).map((item) => item.trim().replaceAll('\\,', ',')) }
}

/** `type: value`, `type(threshold): value`, a script's file, or else the exact output. */
function assertionOf(cell: string, row: Record<string, string>, column: string): JsonObject {
  const named: JsonObject = row.__metric ? { metric: row.__metric } : {}
  if (/^file:\/\/.*\.py(:\w+)?$/.test(cell)) return { type: 'python', value: cell, ...named }
  if (/^file:\/\/.*\.[cm]?[jt]s(:\w+)?$/.test(cell)) return { type: 'javascript', value: cell, ...named }
  const [, not = '', written = '', bound, value] = /^(not-)?([a-z\d-]+)(?:\(([\d.]+)\))?(?::(.*))?$/s.exec(cell) ?? []
  const type = value === undefined ? written : (ownValue(SHORTHANDS, written) ?? written)
  if (!isAssertionType(type)) return { type: 'equals', value: cell, ...named }
  const threshold = row[`__config:${column}:threshold`] || bound || THRESHOLDS[type]
  return {
    type: `${not}${type}`,
    ...(value?.trim() && { value: value.trim() }),
    ...(threshold !== undefined && { threshold: Number(threshold) }),
    ...named,
  }
}
