import { groupBy } from '../../domain/group-by.ts'
import { isObject, type Json, type JsonObject } from '../../domain/json.ts'
import { wordsOfKey } from '../data/key-meaning.ts'
import { type Fact, isMoment, type Quantity } from '../fact.ts'
import type { Holder, PlacedFact } from '../facts-in.ts'

// What a reply may add up without quoting it: the figures of the records that it is about. A reply is about a record
// if it, or the talk before it, names the record. Any wider net would hold some sum that matches an invention.

const MOST_MEMBERS = 8
const MOST_NAMED = 60
const MOST_VERSIONS = 3
const MOST_SUMS = 27
const QUANTITY_KEY = /^(?:qty|quantity|count|units|nights|menge|anzahl|quantit[eé]|cantidad)$/i

/** A figure of a record. `field` is its path from there, which makes it comparable with those of other records. */
interface Figure {
  field: string
  quantity: Quantity
}

interface Entity {
  object: JsonObject
  names: string[]
  figures: Figure[]
  moments: Fact[]
  list?: Json[]
  outer?: Entity
}

/** What is in play in one reply. */
export interface InPlay {
  /** Figures of named records. */
  figures: Quantity[]
  totals: Quantity[]
  differences: Quantity[]
  /** How many there are of something, as a factor. */
  counts: number[]
  moments: Fact[]
}

export class Records {
  readonly #lists: [Entity, ...Entity[]][]
  readonly #byName: Map<string, Entity[]>
  readonly #mentioned = new Map<string, Entity[][]>()

  constructor(given: readonly PlacedFact[]) {
    const all = recordsIn(given)
    const named = groupBy(
      all.flatMap((record) => record.names.map((name) => ({ name, record }))),
      ({ name }) => name,
    )
    const byName = Array.from(named, ([name, some]) => [name, some.map(({ record }) => record)] as const)
    const listed = all.filter(({ list }) => list && list.length <= MOST_MEMBERS)
    this.#lists = [...groupBy(listed, ({ list }) => list).values()]
    // A value that different records share, such as their owner's id, names none of them.
    this.#byName = new Map(
      byName.filter(([, records]) => records.every(({ names }) => names[0] === records[0]!.names[0])),
    )
  }

  /** Each is all that the sources have under one name. */
  #namedIn(text: string): Entity[][] {
    if (!this.#mentioned.has(text))
      this.#mentioned.set(
        text,
        mentions(text.toLowerCase(), this.#byName.keys())
          .map((name) => this.#byName.get(name)!)
          .filter((one, at, all) => !all[at - 1]?.some((record) => one.includes(record))),
      )
    return this.#mentioned.get(text)!
  }

  /** `before` is what was said earlier, the latest last. */
  inPlay(reply: string, before: readonly string[]): InPlay {
    const named = this.#namedIn(reply)
    const earlier = before
      .toReversed()
      .map((text) => this.#namedIn(text))
      .filter((found) => found.length > 0)
      .slice(0, 2)
    const about = new Set([named, ...earlier].flat(2))
    const isAbout = (record: Entity | undefined): boolean =>
      record !== undefined && (about.has(record) || isAbout(record.outer))

    const listed = this.#lists.filter(
      (members) => this.#lists.length <= 3 || isAbout(members[0].outer) || members.every((one) => about.has(one)),
    )
    const withTwins = (record: Entity): Entity[] => this.#byName.get(record.names[0] ?? '') ?? [record]
    const groups = [
      ...[named, ...(named.length < 2 ? earlier.slice(0, 1) : [])].flatMap((row) => neighbours(row, 4)),
      ...listed.flatMap((members) => [
        ...neighbours(
          members.map((one) => [one]),
          MOST_MEMBERS,
        ),
        members.map(withTwins),
      ]),
    ]
    const owners = [...new Set([...about, ...listed.flatMap(([{ outer }]) => outer ?? [])])]
    const lengths = owners.flatMap(({ object }) =>
      Object.values(object).flatMap((value) => (Array.isArray(value) && value.some(isObject) ? value.length : [])),
    )
    return {
      figures: named.flat().flatMap(({ figures }) => figures.map(({ quantity }) => quantity)),
      totals: [...groups.flatMap((group) => (group.length > 1 ? combined(group, 1) : [])), ...listed.flatMap(extended)],
      differences: neighbours(named, 2).flatMap((pair) => combined(pair, -1)),
      counts: [...new Set([...lengths, named.length].filter((count) => count > 1 && count <= MOST_MEMBERS))],
      moments: owners.flatMap(({ moments }) => moments),
    }
  }
}

/** A record is an object with a name, or in a list. Its figures are its own, and those of the plain objects in it. */
function recordsIn(given: readonly PlacedFact[]): Entity[] {
  const records = new Map<object, Entity>()
  function recordOf(holder: Holder | undefined, field = ''): { record: Entity; field: string } | undefined {
    if (!holder) return undefined
    const { value: object, outer, key = '' } = holder
    if (Array.isArray(object)) return recordOf(outer, `${key}.${field}`)
    const list = Array.isArray(outer?.value) ? outer.value : undefined
    const names = records.get(object)?.names ?? namesOf(object)
    if (names.length === 0 && !list && outer) return recordOf(outer, `${key}.${field}`)
    if (!records.has(object))
      records.set(object, { object, names, list, figures: [], moments: [], outer: recordOf(outer)?.record })
    return { record: records.get(object)!, field }
  }
  for (const { fact, within, key, holder } of given) {
    const found = key !== undefined && fact.text === within.trim() ? recordOf(holder, key) : undefined
    if (key !== undefined && fact.kind === 'date') recordOf(holder)?.record.moments.push(fact)
    if (found && !isMoment(fact) && !fact.aside && fact.role !== 'label' && !fact.digits)
      found.record.figures.push({ field: found.field, quantity: fact })
  }
  return [...records.values()]
}

/** The texts by which a reply may refer to an object. */
function namesOf(object: JsonObject): string[] {
  const texts = Object.entries(object).flatMap(([key, value]) =>
    typeof value === 'string' && value.length >= 3 && value.length <= 60
      ? { key: wordsOfKey(key).at(-1) ?? '', value }
      : [],
  )
  // "Gift card 6276644" names `gift_card_6276644`.
  const ids = texts
    .filter(({ key }) => /^(?:id|number|no|code|sku)$/.test(key))
    .map(({ value }) => /_(\d{5,})$/.exec(value)?.[1] ?? value)
  const titles = texts.filter(({ key }) => /^(?:name|title|label|description|product|item|plan)$/.test(key))
  return [...ids, ...titles.map(({ value }) => value)].map((name) => name.toLowerCase())
}

/** The names in the order of the text. */
function mentions(text: string, names: Iterable<string>): string[] {
  const found: { at: number; name: string }[] = []
  for (const name of names)
    for (
      let at = text.indexOf(name);
      at >= 0 && found.length < 10 * MOST_NAMED;
      at = text.indexOf(name, at + name.length)
    )
      found.push({ at, name })
  const inOrder = found.toSorted((a, b) => a.at - b.at).map(({ name }) => name)
  return inOrder.slice(0, MOST_NAMED)
}

/** Every stretch of two or more. */
function neighbours<Item>(row: readonly Item[], most: number): Item[][] {
  return row.flatMap((_, from) =>
    Array.from({ length: Math.max(0, Math.min(most, row.length - from) - 1) }, (__, more) =>
      row.slice(from, from + more + 2),
    ),
  )
}

/** For each field that all members have: the first one's figure, with the others' added or taken away. */
function combined(members: Entity[][], sign: 1 | -1): Quantity[] {
  if (members.some((member, at) => members.slice(0, at).some((other) => other[0] === member[0]))) return []
  const byField = members.map((versions) =>
    groupBy(
      versions.flatMap(({ figures }) => figures),
      ({ field }) => field,
    ),
  )
  return [...byField[0]!].flatMap(([field, [{ quantity }]]) => {
    const values = byField.map((own) =>
      [...new Set(own.get(field)?.map((figure) => figure.quantity.value))].slice(-MOST_VERSIONS),
    )
    const sums = values.reduce((sofar, next) =>
      sofar.flatMap((sum) => next.map((value) => sum + sign * value)).slice(-MOST_SUMS),
    )
    return sums.map((value) => ({ ...quantity, value }))
  })
}

/** Price times quantity, for each line of a basket and for the whole. */
function extended(members: Entity[]): Quantity[] {
  const lines = members.flatMap(({ figures }) => {
    const count = figures.find(({ field }) => QUANTITY_KEY.test(field))
    return count
      ? figures
          .filter((one) => one !== count)
          .map(({ field, quantity }) => ({
            field,
            quantity: { ...quantity, value: quantity.value * count.quantity.value },
          }))
      : []
  })
  const totals = Array.from(groupBy(lines, ({ field }) => field).values(), (all) => ({
    ...all[0].quantity,
    value: all.reduce((sum, { quantity }) => sum + quantity.value, 0),
  }))
  return [...lines.map(({ quantity }) => quantity), ...totals]
}
