import { asText, isObject } from '../domain/json.ts'
import type { Environment } from '../domain/request.ts'

/** A case's environment as the pool stores it: `model`, `parameters.temperature` and so on, each as text. */
export function flatEnvironment(environment: Environment): Record<string, string> {
  return Object.fromEntries(entriesOf(environment, ''))
}

function entriesOf(value: object, prefix: string): [string, string][] {
  return Object.entries(value).flatMap(([key, inner]: [string, unknown]): [string, string][] => {
    if (inner === undefined) return []
    return isObject(inner) ? entriesOf(inner, `${prefix}${key}.`) : [[prefix + key, asText(inner)]]
  })
}
