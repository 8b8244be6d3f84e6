import { type Json, type JsonObject } from '../../../domain/json.ts'
import { code } from '../../../domain/text.ts'
import { onlyDocument, readData } from '../../../files/read-data.ts'
import { readText } from '../../../files/read-text.ts'
import { type Conversion } from './conversion.ts'
import { findFiles, isCode, isFileReference } from './find-files.ts'
import { render } from './nunjucks.ts'
import { Unconvertible } from './unconvertible.ts'

/** An assertion's value, with its files read and its variables filled in. */
export async function assertionValue(
  value: Json | undefined,
  type: string,
  input: JsonObject,
  conversion: Conversion,
): Promise<Json | undefined> {
  if (value === undefined || value === null) return undefined
  if (typeof value === 'string' && value.startsWith('package:')) throw computed(value)
  if (isFileReference(value) && (type === 'javascript' || type === 'python')) return value
  if (type === 'is-json' && typeof value === 'string') {
    if (isFileReference(value)) return conversion.fromSuite(dataFile(value, conversion))
    return (await onlyDocument('schema.yml', render(value, input))).value
  }

  async function filled(item: Json): Promise<Json> {
    if (!isFileReference(item)) return typeof item === 'string' ? render(item, input) : item
    const file = dataFile(item, conversion)
    return /\.(json|ya?ml)$/i.test(file) ? readData(file) : readText(file).trim()
  }
  return Array.isArray(value) ? Promise.all(value.map(filled)) : filled(value)
}

function dataFile(reference: string, { dir }: Conversion): string {
  if (isCode(reference)) throw computed(reference)
  return findFiles(reference, dir)[0]!
}

function computed(reference: string): Unconvertible {
  return new Unconvertible(`${code(reference)} computes its value.`, 'Write it as a `custom` oracle.')
}
