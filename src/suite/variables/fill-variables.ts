import type { Host } from '../../domain/host.ts'
import { isObject, type Json } from '../../domain/json.ts'
import { ownValue } from '../../domain/own-value.ts'
import type { KeyPath } from '../../files/entry.ts'
import { literalCells } from '../../files/table/typed-cells.ts'
import { secretsIn } from '../../redaction/secrets.ts'

/** `${NAME}` or `${NAME:-default}`. A second `$` before it makes it plain text. */
const VARIABLE = /\$(\$)?\{([A-Za-z_]\w*)(?::-([^{}]*))?\}/g
const URL_START = /^[a-z][a-z\d+.-]*:\/\//i

/** A text in which variables were read. */
export interface Slot {
  path: KeyPath
  names: string[]
  /** Those of `names` that are unset or empty, and have no default. They stay in the text as written. */
  unset: string[]
}

export interface Filled {
  value: Json
  slots: Slot[]
  secrets: string[]
}

export function fillVariables(written: Json, env: Host['env']): Filled {
  const slots: Slot[] = []
  const secrets: string[] = []

  function fillText(text: string, path: KeyPath): Json {
    const read: Record<string, string> = Object.create(null)
    const slot: Slot = { path, names: [], unset: [] }
    const filled = text.replaceAll(VARIABLE, (whole, escaped: string | undefined, name: string, fallback?: string) => {
      if (escaped) return whole.slice(1)
      slot.names.push(name)
      const value = ownValue(env, name)
      if (value) {
        read[name] = value
        return value
      }
      if (fallback === undefined) slot.unset.push(name)
      return fallback ?? whole
    })
    if (slot.names.length > 0) slots.push(slot)

    secrets.push(...(holdsSecrets(path, filled) ? Object.values(read) : secretsIn(read)))
    if (slot.unset.length === 0 && isNamedAsSecret(path, filled)) secrets.push(filled)
    // A matrix of temperatures comes through a variable, and a provider wants a number.
    return slot.names.length > 0 && path.includes('parameters') ? literalCells(filled) : filled
  }

  function fill(value: Json, path: KeyPath): Json {
    if (typeof value === 'string') return fillText(value, path)
    if (Array.isArray(value)) return value.map((item, index) => fill(item, [...path, index]))
    if (!isObject(value)) return value
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, fill(inner, [...path, key])]))
  }

  return { value: fill(written, []), slots, secrets }
}

/** Whatever is read into a header, a body, a key or a URL is secret, whatever its variable is called. */
function holdsSecrets(path: KeyPath, filled: string): boolean {
  // The reports must be able to say which model was tested.
  if (path.includes('body') && !/model|deployment/i.test(String(path.at(-1)))) return true
  return path.includes('headers') || /^(?:api_key|url|base_url)$/.test(String(path.at(-1))) || URL_START.test(filled)
}

/** A key that is written out in the suite is no less a key. */
function isNamedAsSecret(path: KeyPath, filled: string): boolean {
  const key = String(path.at(-1))
  if (path.at(-2) === 'headers') return /^(?:authorization|(?:x-)?api-key)$/i.test(key)
  return key === 'api_key' || (path.at(-2) === 'env' && secretsIn({ [key]: filled }).length > 0)
}
