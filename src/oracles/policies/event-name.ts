import { asText, isObject, type Json } from '../../domain/json.ts'

/** An event is a name, or an object with a `name` or a `type`. */
export function eventName(event: Json): string {
  return asText(isObject(event) ? (event.name ?? event.type ?? event) : event)
}
