import * as z from 'zod'
import type { Json } from '../../domain/json.ts'
import type { Document } from '../../domain/request.ts'
import { code, listNames } from '../../domain/text.ts'
import { valueAt } from '../../files/entry.ts'
import { listOf } from '../option-schemas.ts'
import { CheckError } from '../oracle.ts'

const documentName = z.union([z.string().min(1), z.number()])

export const documentsOption = z.union([documentName, z.array(documentName)])

export const keyOption = z
  .string()
  .min(1)
  .default('id')
  .describe('The field that names a document. Choose another, such as `metadata.source`, where `id` names a chunk.')

export function namesOf(option: z.infer<typeof documentsOption> | undefined): string[] {
  return [...new Set(listOf(option).map(String))]
}

/** A field of a document, or of its `metadata`, where frameworks put such things. */
export function documentField(document: Document, field: string): Json | undefined {
  const path = field.split('.')
  return valueAt(document, [field]) ?? valueAt(document, path) ?? valueAt(document, ['metadata', ...path])
}

export function nameOf(document: Document, key: string): string | undefined {
  const name = documentField(document, key)
  return typeof name === 'string' || typeof name === 'number' ? String(name) : undefined
}

/** Whether a name fits a pattern in which `*` stands for any text. */
export function fits(name: string | undefined, pattern: string): boolean {
  if (name === undefined) return false
  const [first = '', ...rest] = pattern.split('*')
  const last = rest.pop()
  if (last === undefined) return name === pattern
  let at = name.startsWith(first) ? first.length : -1
  for (const part of rest) {
    const found = at === -1 ? -1 : name.indexOf(part, at)
    at = found === -1 ? -1 : found + part.length
  }
  return at !== -1 && name.length - last.length >= at && name.endsWith(last)
}

/** The position of the first document of this name, from 1, or `undefined`. */
export function rankOf(documents: Document[], name: string, key: string): number | undefined {
  return documents.findIndex((document) => fits(nameOf(document, key), name)) + 1 || undefined
}

export function shownRanking(documents: Document[], key: string): string {
  const lines = documents.slice(0, 20).map((document, at) => `${at + 1}. ${nameOf(document, key) ?? `(no ${key})`}`)
  return lines.join(', ') + (documents.length > lines.length ? ', …' : '') || 'no documents'
}

export function whatWasRetrieved(documents: Document[], key: string): string {
  if (documents.length === 0) return 'nothing was retrieved'
  return `the context has ${listNames(documents.map((document) => nameOf(document, key) ?? document.id))}`
}

/** The retrieved documents. A `key` that none of them has must not read as "not retrieved". */
export function documentsOf(context: Document[] | undefined, key: string): Document[] {
  if (!context) throw new CheckError(`The run has no ${code('context')}.`)
  if (context.length === 0 || context.some((document) => nameOf(document, key) !== undefined)) return context
  throw new CheckError(`No retrieved document has the field ${code(key)}.`)
}
