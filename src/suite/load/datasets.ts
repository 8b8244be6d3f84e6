import { hashOf } from '../../domain/hash.ts'
import { canonicalJson, asText, isObject, type Json, type JsonObject } from '../../domain/json.ts'
import { LIMITS } from '../../domain/limits.ts'
import { mapStrings } from '../../domain/map-strings.ts'
import { UsageError } from '../../domain/problem.ts'
import { code, freeName, listNames } from '../../domain/text.ts'
import { compileExpression } from '../../expressions/expression.ts'
import { ExpressionError } from '../../expressions/expression-error.ts'
import { pathText } from '../../expressions/syntax.ts'
import { fillFrom, templateIssues, templatesIn } from '../../expressions/template.ts'
import { textsIn } from '../../facts/texts-in.ts'
import { type Entry, entryAt, itemsOf, valueAt } from '../../files/entry.ts'
import { formatOf } from '../../files/format.ts'
import { readEntries } from '../../files/read-entries.ts'
import { listCell } from '../../files/table/typed-cells.ts'
import { suggestName } from '../../files/unknown-name.ts'
import { PROPERTY_LISTS } from '../schema/property-schema.ts'

// An item of `cases` with `from` maps each row of a dataset to a case.

const ROW = 'row'
/** Templates in these are filled later, from a run. */
const FILLED_LATER: readonly string[] = [...PROPERTY_LISTS, 'target', 'tools']

/** A dataset's rows as they stand. `part` names a sheet, or the key of their list, which is needed only among several. */
export async function readRows(
  file: string,
  part: string | undefined,
  encoding?: string,
  columns: string[] = [],
): Promise<Entry[]> {
  const entries = await readEntries(file, {
    keyColumn: columns,
    encoding,
    maxCases: LIMITS.cases,
    asWritten: true,
    sheet: part,
  })
  const [only] = entries
  if (entries.length !== 1 || only!.columnPlace || !isObject(only!.value) || formatOf(file) === 'json_lines')
    return entries
  const value = only!.value
  const turned = part === undefined ? rowsOfColumns(only!) : undefined
  if (turned) return turned
  if (part === undefined && columns.length > 0 && columns.every((column) => Object.hasOwn(value, column)))
    return entries
  const lists = Object.keys(value).filter((key) => Array.isArray(value[key]) && value[key].some(isObject))
  const key =
    part ??
    (lists.length === 1
      ? lists[0]
      : lists.find((name) => /^(?:cases|examples|goldens|samples|data|rows|items|tests)$/.test(name)))
  if (key === undefined && lists.length === 0) return entries
  const list = entryAt(only!, ...(key?.split('.') ?? []))
  if (key !== undefined && Array.isArray(list.value)) return itemsOf(list, LIMITS.cases + 1)
  throw new UsageError({
    place: only!.placeOf([]),
    message:
      key === undefined ? `The file holds several lists: ${listNames(lists)}.` : `The file has no list ${code(key)}.`,
    remedy: `Name it after the file, as in ${code(`from: FILE#${lists[0] ?? 'examples'}`)}.`,
  })
}

/** A table that is saved as one list for each column, as Ragas and Hugging Face's datasets take it. */
function rowsOfColumns(table: Entry): Entry[] | undefined {
  const columns = Object.entries(table.value as JsonObject)
  const [name, first] = columns[0] ?? []
  if (columns.length < 2 || !Array.isArray(first) || first.some(isObject)) return undefined
  if (!columns.every(([, cells]) => Array.isArray(cells) && cells.length === first.length)) return undefined
  return itemsOf(entryAt(table, name!), LIMITS.cases + 1).map((cell, at) => ({
    value: Object.fromEntries(columns.map(([column, cells]) => [column, (cells as Json[])[at]!])),
    placeOf: () => cell.placeOf([]),
  }))
}

export async function mappedCases(
  item: Entry<JsonObject>,
  file: string,
  part: string | undefined,
  encoding?: string,
): Promise<Entry[]> {
  const { from: _, ...mapping } = item.value
  const refuse = (path: readonly (string | number)[], message: string, remedy: string): never => {
    throw new UsageError({ place: item.placeOf(path), message, remedy })
  }
  for (const [key, value] of Object.entries(mapping)) {
    const [issue] = FILLED_LATER.includes(key) ? [] : templateIssues(value, [ROW])
    if (issue) refuse([key, ...issue.path], issue.message, issue.remedy)
  }
  const reads = templatesIn(mapping).flatMap(({ source, path }) => {
    try {
      return compileExpression(source).reads.flatMap((read) => (read.path[0] === ROW ? { ...read, at: path } : []))
    } catch (error) {
      return error instanceof ExpressionError ? refuse(path, error.message, error.remedy) : []
    }
  })
  const rows = await readRows(
    file,
    part,
    encoding,
    reads.flatMap(({ path }) => path.slice(1, 2).map(String)),
  )
  const columns = new Set(rows.flatMap(({ value }) => Object.keys(isObject(value) ? value : {})))
  if (mapping.input === undefined && mapping.turns === undefined)
    refuse([], 'The mapping has no `input`.', `Add one. The rows have ${listNames([...columns], 20)}.`)
  for (const { path, certain, at } of rows.length > 0 ? reads : []) {
    if (certain && rows.every(({ value }) => valueAt(value, path.slice(1)) === undefined))
      refuse(at, `No row has ${code(pathText(path))}.`, suggestName(String(path[1]), columns, 'columns'))
  }

  const ids = new Set<string>()
  return rows.map((row): Entry => {
    const isOfRow = (path: readonly (string | number)[]): boolean =>
      path.length === 0 ||
      !Object.hasOwn(mapping, path[0]!) ||
      reads.some(({ at }) => at[0] === path[0] && !FILLED_LATER.includes(String(at[0])))
    const value = caseOf(mapping, row)
    const own = value.id ?? valueAt(row.value, ['id']) ?? undefined
    return {
      value: { ...value, id: own === undefined ? idFromInput(value, ids) : asText(own) },
      typed: row.typed === undefined ? undefined : caseOf(mapping, { ...row, value: row.typed }),
      placeOf: (path) => (isOfRow(path) ? row.placeOf([]) : item.placeOf(path)),
      ...(row.columnPlace && { columnPlace: () => row.placeOf([]) }),
    }
  })
}

function caseOf(mapping: JsonObject, row: Entry): JsonObject {
  // A row's text stays text, even where templates are filled again.
  const inert = (filled: Json): Json => mapStrings(filled, (text) => text.replaceAll('{{', '{{ "{{" }}'))
  const fill = (value: Json, isFilledLater: boolean): Json | undefined => {
    if (typeof value === 'string') return fillFrom(ROW, value, row.value, isFilledLater ? inert : undefined)
    if (Array.isArray(value)) return value.map((item) => fill(item, isFilledLater)).filter((item) => item !== undefined)
    return isObject(value)
      ? defined(Object.entries(value).map(([key, item]) => [key, fill(item, isFilledLater)]))
      : value
  }
  try {
    const filled = defined(
      Object.entries(mapping).map(([key, value]) => [key, fill(value, FILLED_LATER.includes(key))]),
    )
    const listOf = (value: Json, split?: (text: string) => string[]): Json[] =>
      [value].flat().flatMap((one) => (one === null || one === '' ? [] : listCell(one, split)))
    if (filled.slices !== undefined)
      filled.slices = listOf(filled.slices, (text) => text.split(/\s*[,;|]\s*/).filter(Boolean)).map(asText)
    if (filled.context === null) delete filled.context
    if (filled.context !== undefined)
      filled.context = [filled.context].flat().flatMap((one) => (isObject(one) ? one : listOf(one)))
    return filled
  } catch (error) {
    if (error instanceof ExpressionError)
      throw new UsageError({ place: row.placeOf([]), message: error.message, remedy: error.remedy })
    throw error
  }
}

function defined(entries: [string, Json | undefined][]): JsonObject {
  return Object.fromEntries(entries.filter((entry): entry is [string, Json] => entry[1] !== undefined))
}

/** It depends on nothing but the row, so it survives reordering and additions. Only equal inputs get a number. */
export function idFromInput({ input, turns, context }: JsonObject, taken: Set<string>): string {
  const longest = textsIn(input ?? turns ?? '').reduce((best, text) => (text.length > best.length ? text : best), '')
  const words =
    longest
      .normalize()
      .slice(0, 200)
      .toLowerCase()
      .match(/[\p{L}\p{N}]{1,20}/gu)
      ?.slice(0, 4) ?? []
  const wanted = [...words, hashOf(canonicalJson([input, turns, context]).normalize()).slice(0, 8)].join('_')
  return freeName(wanted, taken)
}

const GUESSES: Record<string, RegExp[]> = {
  input: [
    /^(?:user_input|inputs?|input_\w+)$/,
    /^(?:question|query|prompt|message|instruction|problem|utterance|request)s?$/,
    /(?:question|query|prompt|text)(?!.*id$)/,
  ],
  turns: [/^turns$/],
  expected: [
    /^(?:expected(?:_output|_answer|_response)?|ideal|reference|ground_truths?|outputs|output_\w+)$/,
    /^(?:answers?|target|label|solution|gold\w*|correct_\w+)$/,
  ],
  context: [/^(?:context|reference_contexts)$/, /^(?:contexts|retrieval_context|retrieved_contexts|documents)$/],
  slices: [/^(?:slices?|tags?|category|topic|split|subject|intent)$/],
  id: [/^(?:name|(?:case|test|example|question|task)_id)$/],
}

/** A mapping for rows with the usual columns of DeepEval, Ragas, pydantic-evals, OpenAI evals, LangSmith and the like. */
export function guessMapping(from: string, rows: readonly Entry[]): JsonObject {
  const whole = rows.map(({ value }) => value).filter(isObject)
  // OpenAI's evals put each row under this key.
  const within = whole.length > 0 && whole.every((row) => isObject(row.item)) ? ['item'] : []
  const records = whole.map((row) => valueAt(row, within) as JsonObject)
  const columns = [
    ...new Set(records.slice(0, 100).flatMap((row) => Object.keys(row).filter((key) => row[key] !== null))),
  ]
  const template = (column: string): string => `{{ ${pathText([ROW, ...within, column])} }}`
  const mapping: JsonObject = { from }
  for (const [key, patterns] of Object.entries(GUESSES)) {
    const found = patterns
      .map((pattern) => columns.filter((one) => pattern.test(one.toLowerCase().replaceAll(' ', '_'))))
      .find((some) => some.length > 0)
    const isSpread = found !== undefined && found.length > 1 && found.every((one) => /^(?:in|out)put_/.test(one))
    const needsOne = key === 'input' && !columns.includes('turns')
    const column = found?.[0] ?? (needsOne ? columns.find((one) => one !== 'id') : undefined)
    if (
      column === undefined ||
      (key === 'id' && new Set(records.map((row) => row[column] ?? '')).size < records.length)
    )
      continue
    mapping[key] = isSpread
      ? Object.fromEntries(found.map((one) => [one.replace(/^\w+?_/, ''), template(one)]))
      : template(column)
  }
  return mapping
}
