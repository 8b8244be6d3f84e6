import fs from 'node:fs'
import path from 'node:path'
import { asText, isObject, type Json, type JsonObject } from '../domain/json.ts'
import { messageOf, type Issue } from '../domain/problem.ts'
import { code } from '../domain/text.ts'
import { readText } from '../files/read-text.ts'
import { FaultError } from '../processes/fault-error.ts'

/** What a target gets in place of `{ $file: name }`. */
export interface FileInput extends JsonObject {
  name: string
  path: string
  media_type: string
  base64: string
}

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

export function readFileInput(written: JsonObject, dir: string): FileInput {
  const name = asText(written.$file)
  const file = path.resolve(dir, name)
  const extension = path.extname(file).slice(1).toLowerCase()
  const mediaType = asText(written.media_type ?? MEDIA_TYPES.get(extension) ?? 'application/octet-stream')
  try {
    const input = {
      name: path.basename(file),
      path: file,
      media_type: mediaType,
      base64: fs.readFileSync(file, 'base64'),
    }
    return TEXTUAL.test(mediaType) ? { ...input, text: readText(file) } : input
  } catch (error) {
    throw new FaultError(`The input ${code(name)} cannot be read.`, { detail: messageOf(error) })
  }
}

/** The input as a target gets it. */
export function withFiles(input: Json, dir: string): Json {
  return fileInputsIn(input).length === 0 ? input : mapFileInputs(input, (written) => readFileInput(written, dir))
}
