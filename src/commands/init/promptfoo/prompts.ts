import { isObject, type Json } from '../../../domain/json.ts'
import type { Place } from '../../../domain/problem.ts'
import { code } from '../../../domain/text.ts'
import { type Entry, entryAt, itemsOf } from '../../../files/entry.ts'
import { messagesOf, partsOf, promptsIn } from '../../../targets/prompt-file.ts'
import { type Conversion, fieldsOf, Unconvertible } from './conversion.ts'
import { findFiles, isCode } from './find-files.ts'

export interface Prompt {
  place: Place
  label?: string
  /** Absent if it could not be converted. */
  template?: string
  /** Its file as the suite names it, if the target can read it there. */
  file?: string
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
    const templates = await conversion.attempt(item, 'A prompt', () => templatesOf(source, conversion))
    const name = [label, raw && id].find((one) => typeof one === 'string')
    prompts.push(...(templates ?? [{}]).map((one) => ({ place: item.placeOf([]), label: name, ...one })))
  }
  return prompts
}

/** Prompts are a list, one by itself, or a mapping from each file to its label. */
function listed(written: Entry): Entry[] {
  if (!isObject(written.value) || 'raw' in written.value || 'id' in written.value) return itemsOf(written)
  return Object.entries(written.value).map(([id, label]) => ({ ...entryAt(written, id), value: { id, label } }))
}

async function templatesOf(source: Json, conversion: Conversion): Promise<Pick<Prompt, 'template' | 'file'>[]> {
  if (typeof source !== 'string') throw new Unconvertible('It is neither text nor a file.', 'Write it as text.')
  if (/^(exec:|(langfuse|portkey|helicone):\/\/)/.test(source) || (FILE_NAME.test(source) && isCode(source)))
    throw new Unconvertible(`${code(source)} makes it.`, 'Build the prompt in the target.')
  if (!FILE_NAME.test(source)) {
    variablesIn(source)
    return [{ template: source }]
  }
  const found = await Promise.all(
    findFiles(source, conversion.dir).map(async (file) => {
      if (/\.csv$/i.test(file)) throw new Unconvertible('It is a table of prompts.', 'List them under `prompts`.')
      const templates = await promptsIn(file)
      templates.forEach(refuseEnvironment)
      const name = conversion.fromSuite(file)
      return templates.map((template, at) => ({ template, file: templates.length > 1 ? `${name}#${at + 1}` : name }))
    }),
  )
  return found.flat()
}

function variablesIn(template: string): string[][] {
  const texts = messagesOf(template)?.map(({ content }) => content) ?? [template]
  return texts.flatMap(partsOf).filter((part) => typeof part !== 'string')
}

function refuseEnvironment(template: string): void {
  if (variablesIn(template).some(([first, second]) => first === 'env' && second))
    throw new Unconvertible('The prompt reads `env`.', 'Make that a variable of the tests.')
}

/** The target's `prompt`: the team's own file, so that its edits are gated, or a new one for a prompt that had none. */
export function promptFileOf({ template = '', file }: Prompt, conversion: Conversion): string {
  refuseEnvironment(template)
  return file ?? conversion.addFile('prompt', 'j2', template)
}

/** The variables that a prompt reads as a whole. promptfoo takes a missing one for empty text. */
export function variablesOf({ template = '' }: Prompt): string[] {
  return variablesIn(template).flatMap((path) => (path.length === 1 ? path : []))
}
