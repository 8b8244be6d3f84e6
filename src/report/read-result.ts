import { RESULT_FORMAT, type Result, resultSchema } from '../domain/result.ts'
import { readStored } from '../files/read-stored.ts'

/** Reads a `result.json`, which may be damaged or come from a fork. Keys that the format lacks are dropped. */
export function readResult(file: string): Result {
  return readStored(file, {
    name: 'result',
    format: RESULT_FORMAT,
    schema: resultSchema,
    remedy: 'Use the result.json that `passband run`, `baseline` or `merge` wrote.',
  })
}
