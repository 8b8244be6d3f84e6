import path from 'node:path'
import * as z from 'zod'
import { asText, type Json } from '../../domain/json.ts'
import { oncePer } from '../../domain/lazy.ts'
import type { Evidence, Observation } from '../../domain/observation.ts'
import type { Document } from '../../domain/request.ts'
import { code } from '../../domain/text.ts'
import { fileInputsIn, isTextFile, mapFileInputs } from '../../files/file-inputs.ts'
import { readText } from '../../files/read-text.ts'
import { type CheckContext, CheckError } from '../oracle.ts'

export const sourceSchema = z.enum(['input', 'context', 'tools', 'state', 'expected'])
export type Source = z.infer<typeof sourceSchema>

const DEFAULT_SOURCES: Source[] = ['input', 'context', 'tools']

/** `input` is missing here because a conversation's messages serve as well. */
const EVIDENCE: Partial<Record<Source, Evidence>> = {
  context: 'context',
  tools: 'tool_calls',
  state: 'state',
  expected: 'expected',
}

export function evidenceFor(sources: Source[] = []): Evidence[] {
  return sources.flatMap((source) => EVIDENCE[source] ?? [])
}

/** The content of the listed sources, all of which must be present; without a list, of the default ones that are. */
export function sourceValues(
  run: Observation,
  listed: Source[] | undefined,
  context: CheckContext,
): { names: Source[]; values: Json[] } {
  const found = (listed ?? DEFAULT_SOURCES).map((name) => ({ name, values: valuesOf(run, name, context) }))
  const missing = found.find(({ values }) => !values)
  if (listed && missing) throw new CheckError(`The run has no ${code(missing.name)}, which ${code('sources')} lists.`)
  const present = found.filter(({ values }) => values)
  return { names: present.map(({ name }) => name), values: present.flatMap(({ values }) => values ?? []) }
}

function valuesOf(run: Observation, source: Source, context: CheckContext): Json[] | undefined {
  switch (source) {
    case 'input': {
      const isScript = context.case.input === undefined && Array.isArray(run.input)
      const input = run.input === undefined ? [] : [withFileTexts(run.input, context)]
      const given = [...(isScript ? input.flat() : input), ...(run.prompts ?? [])]
      // The application is told the time, so it may state today's date.
      return given.length === 0 ? undefined : [...given, run.environment.clock ?? null]
    }
    case 'context':
      return run.context && [contentsOf(run.context)]
    case 'tools':
      return run.tool_calls?.flatMap(({ result, error }) => [result ?? null, error ?? null])
    default:
      return run[source] === undefined ? undefined : [run[source]]
  }
}

/** The input with the text of each file in the place of its name. */
function withFileTexts(input: Json, context: CheckContext): Json {
  if (fileInputsIn(input).length === 0) return input
  return mapFileInputs(input, (written) => {
    const file = path.resolve(context.suite.dir, asText(written.$file))
    return isTextFile(written) ? context.shared(`text of ${file}`, () => ({ text: readText(file) })).text : null
  })
}

/** The first file of the input that may hold any value, for all that a check can read of it. */
export function unreadFile({ input }: Observation): string | undefined {
  const found = fileInputsIn(input).find(({ value }) => !isTextFile(value))
  return found && asText(found.value.$file)
}

/** The same value for the same documents, so that what was read of them is found again. */
const contentsOf = oncePer((documents: Document[]): Json => documents.map(contentOf))

/** A document without what the retriever added: its score is not something that it says. */
export function contentOf({ score: _score, rank: _rank, id, ...content }: Document): Json {
  return /^\d+$/.test(id) ? content : { ...content, id }
}
