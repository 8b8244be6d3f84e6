import { canonicalJson } from '../domain/json.ts'
import { seededRandom, shuffled } from '../stats/random.ts'

/** The items in an order that the seed decides and that is not theirs, unless they have no other. */
export function anotherOrder<Item>(items: Item[], seed: number): Item[] {
  if (new Set(items.map(canonicalJson)).size < 2) return items
  const original = canonicalJson(items)
  const random = seededRandom(seed)
  let order = shuffled(items, random)
  while (canonicalJson(order) === original) order = shuffled(items, random)
  return order
}
