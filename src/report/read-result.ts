import fs from 'node:fs'
import { isObject, parseJson } from '../domain/json.ts'
import { messageOf, UsageError } from '../domain/problem.ts'
import { RESULT_FORMAT, type Result, resultSchema } from '../domain/result.ts'
import { clip, code } from '../domain/text.ts'

/** Well under the longest string that Node can hold. */
const MAX_MIB = 400
const REMEDY = 'Name the result.json that `passband run`, `baseline` or `merge` wrote.'

/** Reads a `result.json`, which may be damaged or come from a fork. Keys that the format lacks are dropped. */
export function readResult(file: string): Result {
  const value = parseJson(textOf(file))
  if (!isObject(value)) throw refusal(file, 'This is not a result: it does not hold a JSON object.')
  if (typeof value.format === 'number' && value.format > RESULT_FORMAT) {
    const message = `This result has format ${value.format}, and this release reads format ${RESULT_FORMAT}.`
    throw refusal(file, message, 'Update Passband to the release that wrote it.')
  }
  const parsed = resultSchema.safeParse(value)
  if (parsed.success) return parsed.data
  const key = clip(parsed.error.issues[0]?.path.join('.') ?? '', 200)
  throw refusal(file, `This is not a result: ${code(key)} is missing or has the wrong type.`)
}

function textOf(file: string): string {
  try {
    if (fs.statSync(file).size > MAX_MIB * 2 ** 20) throw new Error(`it is larger than ${MAX_MIB} MiB`)
    return fs.readFileSync(file, 'utf8').replace(/^\uFEFF/, '')
  } catch (error) {
    const missing = (error as NodeJS.ErrnoException).code === 'ENOENT'
    throw refusal(file, missing ? 'There is no such result.' : `The result cannot be read: ${messageOf(error)}.`)
  }
}

function refusal(file: string, message: string, remedy = REMEDY): UsageError {
  return new UsageError({ place: { file }, message, remedy })
}
