import { parseJson, type Json, type JsonObject } from '../../domain/json.ts'
import type { Usage } from '../../domain/reply.ts'

/** An attribute's value, parsed if it is the JSON text of an object or a list. */
export function structured(value: Json | undefined): Json | undefined {
  return typeof value === 'string' && /^\s*[[{]/.test(value) ? (parseJson(value) ?? value) : value
}

/** The items of a flattened list: for `prefix.0.role`, an item with the key `role`. */
export function indexed(attributes: JsonObject, prefix: string): JsonObject[] {
  const items = new Map<number, [string, Json][]>()
  for (const [key, value] of Object.entries(attributes)) {
    const [, index, rest = ''] =
      (key.startsWith(`${prefix}.`) && /^(\d+)(?:\.(.+))?$/.exec(key.slice(prefix.length + 1))) || []
    if (index !== undefined) items.set(Number(index), [...(items.get(Number(index)) ?? []), [rest, value]])
  }
  return [...items].toSorted(([a], [b]) => a - b).map(([, entries]) => Object.fromEntries(entries))
}

export function numberOf(value: Json | undefined): number | undefined {
  const number = typeof value === 'string' && value.trim() !== '' ? Number(value) : value
  return typeof number === 'number' && Number.isFinite(number) ? number : undefined
}

export function usageOf(input: Json | undefined, output: Json | undefined, cost?: Json): Usage | undefined {
  if (numberOf(input) === undefined) return undefined
  return { input_tokens: numberOf(input), output_tokens: numberOf(output), cost_usd: numberOf(cost) }
}
