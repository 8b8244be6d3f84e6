import path from 'node:path'
import { asText, isObject, type Json, jsonText, parseJson } from '../domain/json.ts'
import { UsageError } from '../domain/problem.ts'
import { clip, code } from '../domain/text.ts'
import { valueAt } from '../files/entry.ts'
import { readData } from '../files/read-data.ts'
import { readText } from '../files/read-text.ts'

// A target's `prompt`: a file with variables in the syntax of Jinja and Nunjucks, as other tools keep their prompts.

/** Text, or the path of a variable. */
type Part = string | string[]

export interface PromptMessage {
  role: string
  content: string
}

const TAG = /\{%-?\s*raw\s*-?%\}(.*?)\{%-?\s*endraw\s*-?%\}|\{#.*?#\}|\{\{(.*?)\}\}|\{%.*?%\}/gs
const PLAIN_VARIABLE = /^\s*([\p{L}_][\p{L}\p{N}_]*(?:\.[\p{L}\p{N}_]+|\[\d+\])*)\s*(?:\|\s*safe\s*)?$/u

/** Loops, conditions and filters are refused, with a `UsageError`. */
export function partsOf(template: string): Part[] {
  const parts: Part[] = []
  let done = 0
  for (const { 0: tag, 1: raw, 2: inside, index } of template.matchAll(TAG)) {
    parts.push(template.slice(done, index), raw ?? '')
    done = index + tag.length
    if (raw !== undefined || tag.startsWith('{#')) continue
    const variable = PLAIN_VARIABLE.exec(inside ?? '')?.[1]
    if (!variable)
      throw new UsageError({
        message: `${code(clip(tag, 60))} is no plain variable.`,
        remedy: 'Write that part in code.',
      })
    parts.push(variable.split(/[.[\]]+/).filter(Boolean))
  }
  return [...parts, template.slice(done)].filter((part) => part !== '')
}

/** A prompt's messages, if it is a conversation in JSON. */
export function messagesOf(prompt: string): PromptMessage[] | undefined {
  const parsed = parseJson(prompt)
  if (!Array.isArray(parsed) || parsed.length === 0 || !parsed.every((one) => isObject(one) && one.role))
    return undefined
  return (parsed as Partial<Record<keyof PromptMessage, Json>>[]).map(({ role, content }) => {
    if (typeof role === 'string' && typeof content === 'string') return { role, content }
    throw new UsageError({ message: 'One of its messages is not plain text.', remedy: 'Build the prompt in code.' })
  })
}

/** The prompts of a file. A line of `---` parts those of a `.txt`, and a `.jsonl` has one a line. */
export async function promptsIn(file: string): Promise<string[]> {
  if (/\.ya?ml$/i.test(file)) return [jsonText(await readData(file))]
  const text = readText(file).replaceAll(/\r\n?/g, '\n')
  if (!/\.(txt|jsonl)$/i.test(file)) return [text]
  const pieces = text.split(/\.txt$/i.test(file) ? /^[ \t]*---[ \t]*$/m : '\n')
  return pieces.map((piece) => piece.trim()).filter(Boolean)
}

/** `prompts.txt#2` as its file and its number. */
export function promptRef(written: string): { name: string; number?: number } {
  const [, name = written, number] = /^(.+)#(\d+)$/.exec(written) ?? []
  return { name, number: number === undefined ? undefined : Number(number) }
}

/** Reads the file, and returns what fills it in. Throws a `UsageError`. A variable that an input lacks is empty. */
export async function openPrompt(written: string, dir: string): Promise<(input: Json) => string | PromptMessage[]> {
  const { name, number } = promptRef(written)
  const place = { file: path.resolve(dir, name) }
  const prompts = await promptsIn(place.file)
  const template = number === undefined && prompts.length > 1 ? undefined : prompts[(number ?? 1) - 1]
  if (template === undefined) {
    const remedy = `Name one of them in the target's \`prompt\`, as in ${code(`${name}#1`)}.`
    throw new UsageError({ place, message: `The file holds ${prompts.length} prompts.`, remedy })
  }
  const fill = (parts: Part[], input: Json): string =>
    parts.map((part) => (typeof part === 'string' ? part : asText(valueAt(input, part) ?? ''))).join('')
  try {
    const messages = messagesOf(template)?.map(({ role, content }) => ({ role, parts: partsOf(content) }))
    if (messages) return (input) => messages.map(({ role, parts }) => ({ role, content: fill(parts, input) }))
    const parts = partsOf(template)
    return (input) => fill(parts, input)
  } catch (error) {
    throw error instanceof UsageError ? new UsageError(error.problems.map((one) => ({ ...one, place }))) : error
  }
}
