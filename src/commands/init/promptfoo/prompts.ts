import { isObject, type Json, jsonText, parseJson } from '../../../domain/json.ts'
import type { Place } from '../../../domain/problem.ts'
import { code } from '../../../domain/text.ts'
import { type Entry, entryAt, itemsOf } from '../../../files/entry.ts'
import { readData } from '../../../files/read-data.ts'
import { readText } from '../../../files/read-text.ts'
import { type Conversion, fieldsOf } from './conversion.ts'
import { findFiles, isCode } from './find-files.ts'
import { partsOf } from './nunjucks.ts'
import { Unconvertible } from './unconvertible.ts'

export interface Message {
  role: string
  content: string
}

export interface Prompt {
  place: Place
  label?: string
  /** Absent if it could not be converted. */
  template?: string
}

const FILE_NAME = /^file:\/\/|^[^\s{]+\.(txt|md|j2|jsonl?|ya?ml|csv|[cm]?[jt]s|py)(:[\w.]+)?$/

export async function readPrompts(conversion: Conversion): Promise<Prompt[]> {
  const written = entryAt(conversion.config, 'prompts')
  if (written.value === null) return [{ place: written.placeOf([]), template: '{{prompt}}' }]
  const prompts: Prompt[] = []
  for (const item of listed(written)) {
    const { raw, id, label } = fieldsOf(item.value)
    conversion.noteOtherKeys(item, ['raw', 'id', 'label'])
    const source = raw ?? id ?? item.value
    const templates = await conversion.attempt(item, 'A prompt', () => templatesOf(source, item, conversion))
    const name = [label, raw && id].find((one) => typeof one === 'string')
    prompts.push(...(templates ?? [undefined]).map((template) => ({ place: item.placeOf([]), label: name, template })))
  }
  return prompts
}

/** Prompts are a list, one by itself, or a mapping from each file to its label. */
function listed(written: Entry): Entry[] {
  if (!isObject(written.value) || 'raw' in written.value || 'id' in written.value) return itemsOf(written)
  return Object.entries(written.value).map(([id, label]) => ({ ...entryAt(written, id), value: { id, label } }))
}

async function templatesOf(source: Json, item: Entry, conversion: Conversion): Promise<string[]> {
  if (typeof source !== 'string') throw new Unconvertible('It is neither text nor a file.', 'Write it as text.')
  if (/^(exec:|(langfuse|portkey|helicone):\/\/)/.test(source) || (FILE_NAME.test(source) && isCode(source)))
    throw new Unconvertible(`${code(source)} makes it.`, 'Build the prompt in the target.')
  const isFile = FILE_NAME.test(source)
  const templates = isFile ? (await Promise.all(findFiles(source, conversion.dir).map(templatesIn))).flat() : [source]
  for (const template of templates) for (const text of textsOf(template)) partsOf(text)
  if (isFile)
    conversion.note(
      item.placeOf([]),
      `${code(source)} was copied, so the suite does not see later changes to that file.`,
      'Edit the copy from now on, or point `target` at the application that reads the file.',
    )
  return templates
}

async function templatesIn(file: string): Promise<string[]> {
  if (/\.ya?ml$/i.test(file)) return [jsonText(await readData(file))]
  if (/\.csv$/i.test(file)) throw new Unconvertible('It is a table of prompts.', 'List them under `prompts`.')
  const text = readText(file).replaceAll('\r\n', '\n')
  const pieces = /\.txt$/i.test(file)
    ? text.split(/^[ \t]*---[ \t]*$/m)
    : /\.jsonl$/i.test(file)
      ? text.split('\n')
      : [text]
  return pieces.map((piece) => piece.trim()).filter(Boolean)
}

/** A prompt's messages, if it is a conversation in JSON. */
export function messagesOf(template: string): Message[] | undefined {
  const parsed = parseJson(template)
  if (!Array.isArray(parsed) || parsed.length === 0 || !parsed.every((one) => fieldsOf(one).role)) return undefined
  return parsed.map((message) => {
    const { role, content } = fieldsOf(message)
    if (typeof role === 'string' && typeof content === 'string') return { role, content }
    throw new Unconvertible('One of its messages is not plain text.', 'Build the prompt in the target.')
  })
}

function textsOf(template: string): string[] {
  return messagesOf(template)?.map(({ content }) => content) ?? [template]
}

/** The variables that a prompt reads as a whole. promptfoo takes a missing one for empty text. */
export function variablesOf({ template = '' }: Prompt): string[] {
  const parts = textsOf(template).flatMap(partsOf)
  return parts.flatMap((part) => (typeof part !== 'string' && part.length === 1 ? part : []))
}
