import { isObject, type Json, type JsonObject, parseJson } from '../domain/json.ts'
import { LIMITS } from '../domain/limits.ts'
import { dateValue } from './calendar.ts'
import { durationInWords, factOfField, numberOfJson } from './data/fact-of-field.ts'
import { type Siblings, siblingsIn } from './data/key-meaning.ts'
import { scalesIn, underHeadings } from './data/scale-headings.ts'
import { tableColumns } from './data/table-columns.ts'
import { type Fact, isBare } from './fact.ts'
import { scanFacts } from './scan-facts.ts'

/** A fact with the text that its place refers to and, in JSON, the key that it stands under. */
export interface PlacedFact {
  fact: Fact
  within: string
  key?: string
  holder?: Holder
}

/** The object or list that a value is in, and those around it. */
export interface Holder {
  value: JsonObject | Json[]
  key?: string
  outer?: Holder
  /** What a field such as `"unit": "USD millions"` says of the figures beside it and below. */
  scales: readonly number[]
}

export interface ReadOptions {
  /** A source also supports what its keys say, and how long its lists are. */
  asSource?: boolean
  /** Stands in for `scanFacts`, to remember texts that recur. */
  scan?: (text: string) => Fact[]
}

/** The object or list that a text holds, bare or as its one code fence. */
export function structureIn(text: string): Json | undefined {
  const trimmed = text.trim()
  const isFenced = trimmed.startsWith('```') && trimmed.endsWith('```')
  const json = isFenced ? trimmed.slice(trimmed.indexOf('\n') + 1, -3).trim() : trimmed
  return /^[[{]/.test(json) ? parseJson(json) : undefined
}

/** The values in text or JSON, asides included. JSON text is read as JSON, at any depth. */
export function factsIn(root: Json, { asSource = false, scan = scanFacts }: ReadOptions = {}): PlacedFact[] {
  const found: PlacedFact[] = []
  let holder: Holder | undefined
  let scales: readonly number[] = []
  const add = (fact: Fact, within: string, key?: string): void =>
    void found.push({ fact: underHeadings(fact, scales), within, key, holder })

  function inside(value: Holder['value'], key: string | undefined, readAll: () => void): void {
    const outer = holder
    const labels = Array.isArray(value) ? [] : Object.values(value).filter(isLabel)
    holder = { value, key, outer, scales: withScales(scales, labels.join('\n')) }
    readAll()
    holder = outer
  }

  function readText(text: string, key: string | undefined, siblings: Siblings): void {
    const prose = durationInWords(text, key) ?? text
    const columnOf = tableColumns(prose)
    scales = withScales(scales, prose)
    for (const fact of scan(prose)) {
      if (!isBare(fact) || fact.digits) add(fact, prose, key)
      else if (key !== undefined && fact.text === prose.trim()) {
        add(factOfField({ ...fact, aside: undefined, spelt: undefined }, key, siblings), prose, key)
      } else {
        const column = fact.aside ? undefined : columnOf(fact)
        add(column ? factOfField(fact, column.key, column.siblings) : fact, prose, key)
      }
    }
  }

  function readObject(object: JsonObject, outer: Siblings, depth: number): void {
    const siblings = siblingsIn(object, outer)
    const date = dateOfFields(object)
    if (date) add({ kind: 'date', value: date, readings: [date], start: 0, end: date.length, text: date }, date)
    for (const [key, value] of Object.entries(object)) {
      if (asSource && /\d/.test(key)) readText(key.replaceAll('_', ' '), undefined, {})
      const isDatePart = date !== undefined && /^(?:year|month|day)$/.test(key)
      if (!isDatePart) read(value, key, siblings, depth + 1)
    }
  }

  function read(value: Json, key: string | undefined, siblings: Siblings, depth: number): void {
    if (depth > 10 * LIMITS.depth) throw new RangeError(`The value nests more than ${10 * LIMITS.depth} levels deep.`)
    scales = withScales(holder?.scales ?? [], key?.replace(/^.*?[_ ](?:in_)?(?=[a-z]+$)/i, '(') ?? '')
    if (typeof value === 'number') add(factOfField(numberOfJson(value), key ?? '', siblings), String(value), key)
    else if (typeof value === 'bigint') readText(String(value), key, siblings)
    else if (isObject(value)) inside(value, key, () => readObject(value, siblings, depth))
    else if (Array.isArray(value)) {
      if (asSource) add({ ...numberOfJson(value.length), aside: 'ordinal' }, String(value.length))
      inside(value, key, () => value.forEach((item) => read(item, key, siblings, depth + 1)))
    } else if (typeof value === 'string') {
      const structure = structureIn(value)
      if (structure === undefined) readText(value, key, siblings)
      else read(structure, key, siblings, depth + 1)
    }
  }

  read(root, undefined, {}, 0)
  return found
}

function isLabel(value: Json): value is string {
  return typeof value === 'string' && value.length <= 100
}

function withScales(known: readonly number[], text: string): readonly number[] {
  const more = text.length > 1 ? scalesIn(text) : []
  return more.length === 0 ? known : [...new Set([...known, ...more])]
}

/** `{"year": 2026, "month": 9, "day": 30}`, or a card's `{"exp_month": 9, "exp_year": 2026}`. */
function dateOfFields({ year, month, day, exp_month, exp_year }: JsonObject): string | undefined {
  if (Number.isInteger(exp_month) && Number.isInteger(exp_year) && Number(exp_year) > 1999)
    return dateValue({ year: Number(exp_year), month: Number(exp_month) })
  if (!Number.isInteger(month) || !Number.isInteger(day)) return undefined
  return dateValue({ year: typeof year === 'number' ? year : undefined, month: Number(month), day: Number(day) })
}

/** An output's own bookkeeping, which no source could state. */
const OWN_FIELD = /^(?:confidence(?:_?score)?|index|rank|step(?:_?number)?)$/i

/** The claims of an output, in text or JSON. */
export function claimsIn(output: Json): PlacedFact[] {
  return factsIn(output).filter(isClaim)
}

export function isClaim({ fact, key, within }: PlacedFact): boolean {
  return !fact.aside && !(key && OWN_FIELD.test(key) && fact.text === within)
}
