import type { Host } from '../../domain/host.ts'
import { canonicalJson } from '../../domain/json.ts'
import { fileDigest } from '../../files/file-digest.ts'
import type { SuiteView } from '../../oracles/oracle.ts'
import type { Diagnostics } from './diagnostics.ts'

/** What every step of loading one suite works with. */
export interface Loading {
  host: Host
  diagnostics: Diagnostics
  view: SuiteView
  /** Work that many cases share is done for the first of them. */
  done: Map<string, unknown>
}

export function once<Value>({ done }: Loading, key: string | unknown[], work: () => Value): Value {
  const text = typeof key === 'string' ? key : canonicalJson(key)
  if (!done.has(text)) done.set(text, work())
  return done.get(text) as Value
}

export function digestsOf(files: readonly string[], loading: Loading): (string | null)[] {
  return files.map((file) => once(loading, ['digest', file], () => fileDigest(file)))
}
