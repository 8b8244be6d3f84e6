import { hash } from 'node:crypto'
import fs from 'node:fs'
import path from 'node:path'
import { isObject, type JsonObject, parseJson } from '../domain/json.ts'
import { UsageError } from '../domain/problem.ts'
import type { Suite } from '../domain/suite.ts'
import type { Redactor } from '../redaction/redactor.ts'
import { createWriter } from '../redaction/writer.ts'
import { unwritable } from '../redaction/unwritable.ts'

/** The digest of each file that was written, by which an edit shows. */
const DIGESTS_FILE = '.written.json'

export interface OutputFile {
  file: string
  /** The file of the usual name, if it was the user's and has been left alone. */
  spared?: string
}

interface Study {
  redactor: Redactor
  suite: Pick<Suite, 'cases'>
}

/**
 * Writes a file in `out`. It replaces only an earlier output that is unedited and no part of the suite, and otherwise
 * takes the next free name.
 */
export function writeOutput(out: string, name: string, text: string, { redactor, suite }: Study): OutputFile {
  const writer = createWriter(redactor)
  const usual = path.join(out, name)
  const inUse = new Set(suite.cases.flatMap(({ place, files }) => [place.file, ...files]))
  try {
    const digests = readDigests(out)
    const { name: stem, ext } = path.parse(name)
    let file = usual
    for (let copy = 2; inUse.has(file) || !isFree(file, digests); copy++) file = path.join(out, `${stem}-${copy}${ext}`)
    writer.file(file, text)
    writer.json(path.join(out, DIGESTS_FILE), { ...digests, [path.basename(file)]: digestOf(file) })
    return file === usual ? { file } : { file, spared: usual }
  } catch (error) {
    throw new UsageError(unwritable(usual, error))
  }
}

/** Throws a `UsageError` before any run is paid for, if nothing could be written afterwards. */
export function requireWritable(out: string): void {
  try {
    fs.mkdirSync(out, { recursive: true })
    fs.accessSync(out, fs.constants.W_OK)
  } catch (error) {
    throw new UsageError(unwritable(out, error))
  }
}

function readDigests(out: string): JsonObject {
  const file = path.join(out, DIGESTS_FILE)
  const digests = fs.existsSync(file) ? parseJson(fs.readFileSync(file, 'utf8')) : undefined
  return isObject(digests) ? digests : {}
}

function isFree(file: string, digests: JsonObject): boolean {
  const found = fs.lstatSync(file, { throwIfNoEntry: false })
  return !found || (found.isFile() && digests[path.basename(file)] === digestOf(file))
}

function digestOf(file: string): string {
  return hash('sha256', fs.readFileSync(file), 'hex')
}
