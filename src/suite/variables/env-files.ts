import fs from 'node:fs'
import path from 'node:path'
import type { Host } from '../../domain/host.ts'
import { ownValue } from '../../domain/own-value.ts'
import { isFile } from '../../files/is-file.ts'
import { readText } from '../../files/read-text.ts'
import { secretsIn } from '../../redaction/secrets.ts'

/** The later goes over the earlier. */
const ENV_FILES = ['.env', '.env.local']
const REFERENCE = /\\\$|\$\{(\w+)(?::-([^{}]*))?\}|\$([A-Za-z_]\w*)/g
/** `dotenv` would cut `KEY=a#b` at the `#`, where shells, Docker Compose and Python keep the whole word. */
const INNER_HASH = /^((?:export )?\w+ *= *)([^\s'"`#]+#[^\s']*)(?=\s|$)/gm
/** Only the application's own loader has the key to a value that dotenvx wrote, and it fills nothing that is set. */
const ENCRYPTED = 'encrypted:'

/** The variables of the `.env` files in a folder. A reference in a value reads `set` first, and then the files. */
export async function readEnvFiles(dir: string, set: Host['env']): Promise<Record<string, string>> {
  // A folder named `.env` is a virtual environment of Python's.
  const files = ENV_FILES.map((name) => path.join(dir, name)).filter(isFile)
  if (files.length === 0) return {}
  const { parse } = (await import('dotenv')).default
  const written = new Map(
    files.flatMap((file) => Object.entries(parse(readText(file).replaceAll(INNER_HASH, "$1'$2'")))),
  )
  const values = new Map<string, string | undefined>()

  function valueOf(name: string): string | undefined {
    if (values.has(name)) return values.get(name)
    // So a value that refers to itself finds nothing.
    values.set(name, undefined)
    const value = written.get(name)?.replaceAll(REFERENCE, (whole, braced?: string, fallback = '', bare?: string) => {
      const read = braced ?? bare
      if (read === undefined) return '$'
      const found = ownValue(set, read) ?? valueOf(read)
      // A `$` before a word that is no variable belongs to a password.
      return braced ? found || fallback : (found ?? whole)
    })
    values.set(name, value)
    return value
  }

  const usable = [...written].filter(([, value]) => !value.startsWith(ENCRYPTED) && !value.includes('\0'))
  return Object.fromEntries(usable.map(([name]) => [name, valueOf(name)!]))
}

/** The secrets in every file of variables in these folders, since the application may load any of them itself. */
export async function secretsInEnvFiles(dirs: string[]): Promise<string[]> {
  const files = [...new Set(dirs)].flatMap((dir) => {
    const names = fs.statSync(dir, { throwIfNoEntry: false })?.isDirectory() ? fs.readdirSync(dir) : []
    const loadable = names.filter((name) => /^\.env\b|\.env$/.test(name) && !/example|sample|template/.test(name))
    return loadable.map((name) => path.join(dir, name)).filter(isFile)
  })
  if (files.length === 0) return []
  const { parse } = (await import('dotenv')).default
  return files.flatMap((file) => secretsIn(parse(fs.readFileSync(file))))
}
