import type { Json } from '../../domain/json.ts'
import { parsedIfJson } from '../../expressions/parse-output.ts'
import { sameValue } from '../../expressions/same-value.ts'

/** Deep equality. JSON text is parsed where an object or a list is wanted, since text could never equal one. */
export function isEqual(found: Json, wanted: Json): boolean {
  return sameValue(typeof wanted === 'object' && wanted !== null ? parsedIfJson(found) : found, wanted)
}
