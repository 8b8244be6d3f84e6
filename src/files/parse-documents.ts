import { UsageError } from '../domain/problem.ts'
import type { Entry } from './entry.ts'
import { formatOf } from './format.ts'
import { parseJsonValues } from './json/parse-json-values.ts'

/** The documents of a YAML, JSON or JSON Lines file, without the empty ones. Reading may stop after `most`. */
export async function parseDocuments(file: string, text: string, most = Infinity): Promise<Entry[]> {
  const format = formatOf(file)
  if (format === 'json' || format === 'json_lines') return parseJsonValues(file, text, { most })
  const documents = tryJson(file, text) ?? (await import('./yaml/parse-yaml.ts')).parseYaml(file, text)
  return documents.filter(({ value }) => value !== null)
}

/** Generated YAML is often JSON, which is read several times faster as such. */
function tryJson(file: string, text: string): Entry[] | undefined {
  if (!/^\s*[[{]/.test(text)) return undefined
  try {
    return parseJsonValues(file, text)
  } catch (error) {
    if (error instanceof UsageError) return undefined
    throw error
  }
}
