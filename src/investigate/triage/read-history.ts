import fs from 'node:fs'
import path from 'node:path'
import { RUNS_FILE } from '../../commands/job/out-folder.ts'
import { asText, isObject, type JsonObject } from '../../domain/json.ts'
import { UsageError } from '../../domain/problem.ts'
import type { Suite } from '../../domain/suite.ts'
import { code } from '../../domain/text.ts'
import { readRecords } from '../../files/read-records.ts'
import { readResult } from '../../report/read-result.ts'
import { documentName } from './document-name.ts'

export interface PastRun {
  run: number
  /** By property that could be checked: whether it failed. */
  failed: Map<string, boolean>
  retrieved: string[]
}

/** The completed runs of an earlier job by case, or why there are none. */
export type History = { seed: number; runs: Map<string, PastRun[]> } | { lacking: string }

/** Reads the result that is named, or else the one in `out`. Only a named one must be usable. */
export async function readHistory(suite: Suite, out: string, named?: string): Promise<History> {
  const isFolder = named === undefined || fs.statSync(named, { throwIfNoEntry: false })?.isDirectory()
  const file = isFolder ? path.join(named ?? out, 'result.json') : named
  if (named === undefined && !fs.existsSync(file)) {
    return {
      lacking: 'There is no result to compare cases in. Make one with `passband run`, or name one with `--result`.',
    }
  }
  try {
    return await read(suite, file)
  } catch (error) {
    if (named !== undefined || !(error instanceof UsageError)) throw error
    return { lacking: `The result in \`--out\` cannot be used. ${error.problems[0]?.message}` }
  }
}

async function read(suite: Suite, file: string): Promise<History> {
  const result = readResult(file)
  if (result.suite.name !== suite.name) {
    const message = `This result is of the suite ${code(result.suite.name)}, not of ${code(suite.name)}.`
    throw new UsageError({ place: { file }, message, remedy: 'Name a result of this suite.' })
  }
  const runs = new Map(result.cases.map(({ id }) => [id, [] as PastRun[]]))
  for await (const { value } of readRecords(path.join(path.dirname(file), RUNS_FILE), { keyColumn: 'case_id' })) {
    if (!value.error) runs.get(value.case_id as string)?.push(pastRunOf(value))
  }
  for (const made of runs.values()) made.sort((a, b) => a.run - b.run)
  return { seed: result.seed, runs }
}

export function pastRunOf({ run, outcomes, context }: JsonObject): PastRun {
  const failed = new Map<string, boolean>()
  for (const [id, outcome] of Object.entries(isObject(outcomes) ? outcomes : {})) {
    if (isObject(outcome) && outcome.status !== 'error') failed.set(id, outcome.status === 'fail')
  }
  const documents = Array.isArray(context) ? context.filter(isObject) : []
  const retrieved = documents.map(({ id, text }, index) => documentName({ id: asText(id), text: asText(text) }, index))
  return { run: Number(run), failed, retrieved }
}
