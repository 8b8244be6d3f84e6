import { isUtf8 } from 'node:buffer'
import { hash } from 'node:crypto'
import fs from 'node:fs'
import { isFile } from './is-file.ts'

/** A digest of a file's content, whichever line ends git gave it, or `null` if it cannot be read. Baselines store it. */
export function fileDigest(file: string): string | null {
  if (!isFile(file)) return null
  try {
    const bytes = fs.readFileSync(file)
    return hash('sha256', isUtf8(bytes) ? bytes.toString().replaceAll('\r\n', '\n') : bytes, 'hex').slice(0, 16)
  } catch {
    return null
  }
}
