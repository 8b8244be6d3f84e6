import fs from 'node:fs'
import path from 'node:path'
import type { Host } from '../domain/host.ts'
import { type Problem, UsageError } from '../domain/problem.ts'
import type { Result } from '../domain/result.ts'
import { createRedactor } from '../redaction/redactor.ts'
import { secretsIn } from '../redaction/secrets.ts'
import { createWriter } from '../redaction/writer.ts'
import { readResult } from '../report/read-result.ts'
import { writeRenderings } from '../report/write-reports.ts'

/**
 * Renders a stored result again into `out`. `source` is a `result.json` or its folder; a `runs.jsonl` beside it
 * supplies the transcripts.
 */
export async function report(
  source: string,
  out: string,
  host: Host,
): Promise<{ result: Result; unwritten: Problem[] }> {
  const file = resultFile(path.resolve(host.cwd, source))
  const redactor = await createRedactor({ secrets: secretsIn(host.env) })
  const result = readResult(file)
  const runs = path.join(path.dirname(file), 'runs.jsonl')
  return { result, unwritten: await writeRenderings(result, { out, runs }, createWriter(redactor)) }
}

function resultFile(source: string): string {
  const file = fs.existsSync(source) && fs.statSync(source).isDirectory() ? path.join(source, 'result.json') : source
  if (fs.existsSync(file)) return file
  throw new UsageError({
    place: { file },
    message: 'There is no result here.',
    remedy: 'Make one with `passband run`, or name one: `passband report path/to/result.json`.',
  })
}
