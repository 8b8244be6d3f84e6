import fs from 'node:fs'
import path from 'node:path'
import type { Result } from '../../../src/domain/result.ts'
import type { CheckedRun } from '../../../src/domain/run.ts'
import { readResult } from '../../../src/report/read-result.ts'

export function readJob(out: string): { result: Result; runs: CheckedRun[] } {
  const lines = fs.readFileSync(path.join(out, 'runs.jsonl'), 'utf8').trimEnd().split('\n')
  return { result: readResult(path.join(out, 'result.json')), runs: lines.map((line): CheckedRun => JSON.parse(line)) }
}
