import path from 'node:path'
import { asText, isObject, type Json, type JsonObject } from '../domain/json.ts'
import type { Issue } from '../domain/problem.ts'

const MEDIA_TYPES = new Map(
  Object.entries({
    pdf: 'application/pdf',
    png: 'image/png',
    jpg: 'image/jpeg',
    jpeg: 'image/jpeg',
    gif: 'image/gif',
    webp: 'image/webp',
    tif: 'image/tiff',
    tiff: 'image/tiff',
    mp3: 'audio/mpeg',
    wav: 'audio/wav',
    docx: 'application/vnd.openxmlformats-officedocument.wordprocessingml.document',
    xlsx: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
    txt: 'text/plain',
    log: 'text/plain',
    md: 'text/markdown',
    csv: 'text/csv',
    tsv: 'text/tab-separated-values',
    html: 'text/html',
    eml: 'message/rfc822',
    json: 'application/json',
    xml: 'application/xml',
    yml: 'application/yaml',
    yaml: 'application/yaml',
  }),
)
const TEXTUAL = /^(text|message)\/|[/+](json|xml|yaml)$/

export function fileInputsIn(
  value: Json | undefined,
  at: Issue['path'] = [],
): { value: JsonObject; path: Issue['path'] }[] {
  if (typeof value !== 'object' || value === null) return []
  if (!Array.isArray(value) && Object.hasOwn(value, '$file')) return [{ value, path: at }]
  const entries: [string | number, Json][] = Array.isArray(value) ? [...value.entries()] : Object.entries(value)
  return entries.flatMap(([key, item]) => (typeof item === 'object' ? fileInputsIn(item, [...at, key]) : []))
}

/** A copy of an input in which each `{ $file }` is replaced. */
export function mapFileInputs(value: Json, replace: (written: JsonObject) => Json): Json {
  if (Array.isArray(value)) return value.map((item) => mapFileInputs(item, replace))
  if (!isObject(value)) return value
  if (Object.hasOwn(value, '$file')) return replace(value)
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapFileInputs(item, replace)]))
}

export function mediaTypeOf(written: JsonObject): string {
  const extension = path.extname(asText(written.$file)).slice(1).toLowerCase()
  return asText(written.media_type ?? MEDIA_TYPES.get(extension) ?? 'application/octet-stream')
}

export function isTextFile(written: JsonObject): boolean {
  return TEXTUAL.test(mediaTypeOf(written))
}
