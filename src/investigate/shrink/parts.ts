import { isObject, type Json, type JsonObject, parseJson } from '../../domain/json.ts'
import type { Property } from '../../domain/property.ts'
import { sentencesOf } from '../../oracles/text/sentences.ts'
import { type KeyPath, nodesIn, textsIn, withValueAt } from '../texts.ts'

/** In the order in which they are tried: the large parts first. An `item` is one of a list in the input or a result. */
export const PART_KINDS = ['document', 'turn', 'tool', 'item', 'sentence'] as const
export type PartKind = (typeof PART_KINDS)[number]

/** Parts of one kind that stand together in a case, and may be removed. */
export interface Parts {
  count: number
  /** How many must stay. */
  least: number
  /** The case with only the parts of these numbers. */
  keeping(indexes: number[]): JsonObject
}

export function partsOf(kind: PartKind, written: JsonObject, property?: Property): Parts[] {
  if (kind === 'document') return Array.isArray(written.context) ? [listAt(written, ['context'], written.context)] : []
  if (kind === 'turn') return Array.isArray(written.turns) ? [turnsOf(written, written.turns, property)] : []
  if (kind === 'tool') return isObject(written.tools) ? [toolsOf(written, written.tools)] : []
  const roots = dataOf(written)
  if (kind === 'item') {
    const nodes = roots.flatMap(({ path, value }) => [...nodesIn(value, path)])
    return nodes.flatMap(({ path, value }) => (Array.isArray(value) ? listAt(written, path, value) : []))
  }
  const documents = textsIn(written.context, ['context']).filter(({ path }) => path.length === 3 && path[2] === 'text')
  const texts = [...roots.flatMap(({ path, value }) => textsIn(value, path)), ...textsIn(written.turns, ['turns'])]
  return [...texts, ...documents].map(({ path, text }) => sentencesAt(written, path, text))
}

export function sizeOf(written: JsonObject): Record<PartKind, number> {
  const total = (kind: PartKind): number => partsOf(kind, written).reduce((sum, { count }) => sum + count, 0)
  return Object.fromEntries(PART_KINDS.map((kind) => [kind, total(kind)])) as Record<PartKind, number>
}

/** The input, and what the case's own tools return. */
function dataOf(written: JsonObject): { path: KeyPath; value: Json }[] {
  const isResult = (path: KeyPath): boolean =>
    path.at(-1) === 'result' &&
    (path.length === 3 || (path.length === 5 && ['when', 'sequence'].includes(String(path[2]))))
  const results = [...nodesIn(written.tools, ['tools'])].filter(({ path }) => isResult(path))
  return written.input === undefined ? results : [{ path: ['input'], value: written.input }, ...results]
}

function picked<Item>(items: Item[], indexes: number[]): Item[] {
  return indexes.map((index) => items[index]!)
}

function listAt(written: JsonObject, path: KeyPath, items: Json[]): Parts {
  return { count: items.length, least: 0, keeping: (indexes) => withValueAt(written, path, picked(items, indexes)) }
}

/** A property about turn 3 would be about another message if an earlier one went. */
function turnsOf(written: JsonObject, turns: Json[], property: Property | undefined): Parts {
  const fixed = typeof property?.turn === 'number' ? turns.slice(0, property.turn) : []
  const rest = turns.slice(fixed.length)
  return {
    count: rest.length,
    least: fixed.length > 0 ? 0 : 1,
    keeping: (indexes) => ({ ...written, turns: [...fixed, ...picked(rest, indexes)] }),
  }
}

function toolsOf(written: JsonObject, tools: JsonObject): Parts {
  const { tools: _, ...toolless } = written
  const entries = Object.entries(tools)
  return {
    count: entries.length,
    least: 0,
    keeping: (indexes) =>
      indexes.length > 0 ? { ...written, tools: Object.fromEntries(picked(entries, indexes)) } : toolless,
  }
}

function sentencesAt(written: JsonObject, path: KeyPath, text: string): Parts {
  const isStructured = typeof parseJson(text) === 'object'
  const starts = isStructured ? [0] : sentencesOf(text).map(({ start }, index) => (index === 0 ? 0 : start))
  const sentences = starts.map((start, index) => text.slice(start, starts[index + 1]))
  return {
    count: sentences.length,
    least: 1,
    keeping: (indexes) => withValueAt(written, path, picked(sentences, indexes).join('').trim()),
  }
}
