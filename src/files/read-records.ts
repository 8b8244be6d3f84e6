import { isObject, type Json, type JsonObject, jsonText, parseJson } from '../domain/json.ts'
import { LIMITS } from '../domain/limits.ts'
import { type Place, UsageError } from '../domain/problem.ts'
import { clip, code } from '../domain/text.ts'
import { itemsOf } from './entry.ts'
import { formatOf } from './format.ts'
import { parseJsonValues } from './json/parse-json-values.ts'
import { nestsTooDeep } from './nests-too-deep.ts'
import { type EntryOptions, readEntries } from './read-entries.ts'
import { checkReplyNumbers, withReplyCells } from './table/reply-cells.ts'
import { streamLines } from './text/stream-lines.ts'

export interface PlacedRecord {
  value: JsonObject
  place: Place
}

/** The objects of a file of recorded runs or labels. JSON Lines are streamed; other formats are read whole. */
export async function* readRecords(file: string, options: EntryOptions): AsyncGenerator<PlacedRecord> {
  if (!(await hasRecordLines(file, options.encoding))) {
    const entries = await readEntries(file, options)
    if (entries[0]?.columnPlace) checkReplyNumbers(entries)
    for (const entry of entries) {
      const record = recordOf(entry.value, entry.placeOf([]))
      yield entry.columnPlace ? { ...record, value: withReplyCells(record.value) } : record
    }
    return
  }

  let line = 0
  for await (const lines of streamLines(file, options.encoding)) {
    for (const text of lines) {
      line++
      const value = parseJson(text)
      if (isObject(value) && !(text.length > 2 * LIMITS.depth && nestsTooDeep(value))) {
        yield { value, place: { file, line, column: 1 } }
      } else if (text.trim() !== '') {
        // The slower parser names the mistake, or reads a line that is only unusual.
        for (const entry of parseJsonValues(file, text, { firstLine: line }).flatMap((one) => itemsOf(one))) {
          yield recordOf(entry.value, entry.placeOf([]))
        }
      }
    }
  }
}

/** JSON Lines get saved as `.json`, and indented JSON as `.jsonl`, so the first line decides. */
async function hasRecordLines(file: string, encoding: string | undefined): Promise<boolean> {
  const format = formatOf(file)
  if (format === 'yaml' || format === 'table' || format === 'workbook') return false
  for await (const lines of streamLines(file, encoding)) {
    const first = lines.find((line) => line.trim() !== '')?.trim()
    if (first === undefined) continue
    return format === 'json_lines' ? /^\{.*[^\s,[{]$/s.test(first) : isObject(parseJson(first))
  }
  return true
}

function recordOf(value: Json, place: Place): PlacedRecord {
  if (isObject(value)) return { value, place }
  throw new UsageError({
    place,
    message: `A record must be an object, found ${code(clip(jsonText(value), 40))}.`,
    remedy: 'Write each record with its keys, such as `{"output": "…"}`.',
  })
}
