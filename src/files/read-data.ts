import type { Json } from '../domain/json.ts'
import { UsageError } from '../domain/problem.ts'
import type { Entry } from './entry.ts'
import { parseDocuments } from './parse-documents.ts'
import { readText } from './read-text.ts'

/** The value of a file that holds one YAML or JSON document. */
export async function readData(file: string): Promise<Json> {
  return (await onlyDocument(file, readText(file))).value
}

export async function onlyDocument(file: string, text: string): Promise<Entry> {
  const [first, second] = await parseDocuments(file, text)
  if (!first) {
    const place = { file, line: 1, column: 1 }
    throw new UsageError({ place, message: 'The file is empty.', remedy: 'Write its content, as YAML or JSON.' })
  }
  if (second) {
    const message = 'A second document starts here, and this file must hold one.'
    throw new UsageError({ place: second.placeOf([]), message, remedy: 'Join the two, or remove one.' })
  }
  return first
}
