import { isUtf8 } from 'node:buffer'
import { hash } from 'node:crypto'
import fs from 'node:fs'
import type { Host } from '../../domain/host.ts'
import { canonicalJson } from '../../domain/json.ts'
import type { SuiteView } from '../../oracles/oracle.ts'
import type { Findings } from './findings.ts'

/** What every step of loading one suite works with. */
export interface Loading {
  host: Host
  findings: Findings
  view: SuiteView
  /** Work that many cases share is done for the first of them. */
  done: Map<string, unknown>
}

export function once<Value>({ done }: Loading, key: string | unknown[], work: () => Value): Value {
  const text = typeof key === 'string' ? key : canonicalJson(key)
  if (!done.has(text)) done.set(text, work())
  return done.get(text) as Value
}

/** A digest of each file's content, whichever line ends git gave it. A file that cannot be read has `null`. */
export function digestsOf(files: readonly string[], loading: Loading): (string | null)[] {
  return files.map((file) => once(loading, ['digest', file], () => digestOf(file)))
}

function digestOf(file: string): string | null {
  try {
    if (!fs.statSync(file).isFile()) return null
    const bytes = fs.readFileSync(file)
    return hash('sha256', isUtf8(bytes) ? bytes.toString().replaceAll('\r\n', '\n') : bytes, 'hex').slice(0, 16)
  } catch {
    return null
  }
}
