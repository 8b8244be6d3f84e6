import fs from 'node:fs'
import path from 'node:path'
import { globSync } from 'tinyglobby'
import { type Json } from '../../../domain/json.ts'
import { code } from '../../../domain/text.ts'
import { Unconvertible } from './conversion.ts'

/** The files that a name or a glob stands for, with or without `file://`. */
export function findFiles(reference: string, dir: string): string[] {
  const name = reference.replace(/^file:\/\//, '')
  if (/^[a-z]+:\/\//i.test(name))
    throw new Unconvertible(`${code(name)} is not on this machine.`, 'Export it as a file, and name that.')
  const file = path.resolve(dir, name)
  const found = fs.existsSync(file) ? [file] : globSync(name, { cwd: dir, absolute: true }).toSorted()
  if (found.length === 0) throw new Unconvertible(`No file matches ${code(name)}.`, 'Correct the name.')
  return found.map((one) => path.resolve(one))
}

export function isCode(file: string): boolean {
  return /\.([cm]?[jt]s|py|rb|go|sh)(:[\w.$]+)?$/.test(file)
}

export function isFileReference(value: Json | undefined): value is `file://${string}` {
  return typeof value === 'string' && value.startsWith('file://')
}

/** `checks.py:name` as its file and its function. */
export function splitFunction(reference: string): { file: string; name?: string } {
  const [, file = reference, name] = /^(.*\.\w+):([\w.$]+)$/.exec(reference) ?? []
  return { file, name }
}
