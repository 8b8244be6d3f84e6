import fs from 'node:fs'
import type * as z from 'zod'
import { isObject, parseJson } from '../domain/json.ts'
import { UsageError } from '../domain/problem.ts'
import { clip, code } from '../domain/text.ts'
import { unreadable } from './text/unreadable.ts'

/** Well under the longest string that Node can hold. */
const MAX_MIB = 400

export interface StoredKind<Value> {
  /** Such as "baseline". */
  name: string
  /** The newest format that this release reads. */
  format: number
  schema: z.ZodType<Value>
  /** What to do about a damaged one. */
  remedy: string
}

/** Reads a JSON file that Passband stored. One that is damaged, or of a newer format, is refused. */
export function readStored<Value>(file: string, { name, format, schema, remedy }: StoredKind<Value>): Value {
  const refusal = (message: string, advice = remedy): UsageError =>
    new UsageError({ place: { file }, message, remedy: advice })
  let text: string
  try {
    if (fs.statSync(file).size > MAX_MIB * 2 ** 20) throw refusal(`This ${name} is over the limit of ${MAX_MIB} MiB.`)
    text = fs.readFileSync(file, 'utf8')
  } catch (error) {
    throw unreadable(file, error)
  }
  const value = parseJson(text.replace(/^\uFEFF/, ''))
  if (!isObject(value)) throw refusal(`This ${name} is damaged: it does not hold a whole JSON object.`)
  if (typeof value.format === 'number' && value.format > format) {
    throw refusal(
      `This ${name} has format ${value.format}, and this release reads up to format ${format}.`,
      'Update Passband to the release that wrote it.',
    )
  }
  const parsed = schema.safeParse(value)
  if (parsed.success) return parsed.data
  const key = clip(parsed.error.issues[0]?.path.join('.') ?? '', 200)
  throw refusal(`This is not a ${name}, or it is damaged: ${code(key)} is missing or wrong.`)
}
