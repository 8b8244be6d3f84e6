import { asText, isObject } from '../domain/json.ts'
import type { Environment } from '../domain/request.ts'
import { holdsSecret, MASK } from '../redaction/secrets.ts'

/**
 * A case's environment as the pool stores it: `model`, `parameters.temperature` and so on, each as text. A setting with
 * a secret in it is masked whole.
 */
export function flatEnvironment(environment: Environment, secrets: readonly string[] = []): Record<string, string> {
  const entries = entriesOf(environment, '')
  return Object.fromEntries(entries.map(([name, value]) => [name, holdsSecret(value, secrets) ? MASK : value]))
}

function entriesOf(value: object, prefix: string): [string, string][] {
  return Object.entries(value).flatMap(([key, inner]: [string, unknown]): [string, string][] => {
    if (inner === undefined) return []
    return isObject(inner) ? entriesOf(inner, `${prefix}${key}.`) : [[prefix + key, asText(inner)]]
  })
}
