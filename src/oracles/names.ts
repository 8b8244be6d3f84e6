import type { Read } from '../expressions/reads.ts'

/** The names whose values are known before a run. */
export const CASE_NAMES = ['input', 'expected', 'environment']

/** What a target may supply. */
export const REPLY_EVIDENCE = [
  'output',
  'tool_calls',
  'messages',
  'context',
  'state',
  'events',
  'http_status',
  'finish_reasons',
  'usage',
  'latency_ms',
] as const

/** What a claim's `path` may use. */
export const REPLY_NAMES = [...CASE_NAMES, ...REPLY_EVIDENCE]

/** What an expression in a property or a metric may use. A relation adds `original`. */
export const RUN_NAMES = [...REPLY_NAMES, 'claims']

export function readsRun({ path }: Read): boolean {
  return !CASE_NAMES.includes(String(path[0]))
}

/** The path of a read, whether it is of this run or of a relation's original. */
export function inEitherRun({ path }: Read): Read['path'] {
  return path[0] === 'original' ? path.slice(1) : path
}

/** The claims that these reads touch. */
export function claimsRead(reads: readonly Read[], claims: object): string[] {
  const names = reads.map(inEitherRun).flatMap(([name, key]) => {
    if (name !== 'claims') return []
    return key === undefined ? Object.keys(claims) : [String(key)]
  })
  return [...new Set(names)]
}
