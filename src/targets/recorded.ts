import path from 'node:path'
import * as z from 'zod'
import type { Case } from '../domain/case.ts'
import { UsageError, type Place } from '../domain/problem.ts'
import type { Run } from '../domain/run.ts'
import { readRecords } from '../files/read-records.ts'
import { unknownName } from '../files/unknown-name.ts'
import { inspectFile } from './inspect-file.ts'
import { readRun } from './read-run.ts'
import { defineTarget, type TargetContext } from './target.ts'

export const recordedTarget = defineTarget({
  name: 'recorded',
  options: z.string().min(1).describe('A file of runs made earlier: each line, `{case_id, ...reply}`, is one run.'),
  inspect: (name, { dir }) => inspectFile(name, dir),
  runs: recordedRuns,
})

function caseIdOf(id: unknown, place: Place): string {
  if (typeof id === 'string' || typeof id === 'number') return String(id)
  throw new UsageError({
    place,
    message: 'This recorded run has no `case_id`.',
    remedy: 'Give each run the id of its case. Try: {"case_id": "refund", "output": "…"}',
  })
}

async function* recordedRuns(name: string, cases: Case[], context: TargetContext): AsyncGenerator<Run> {
  const { suite } = context
  const counts = new Map(cases.map(({ id }) => [id, 0]))
  const known = new Set(suite.cases.map(({ id }) => id))

  for await (const { value, place } of readRecords(path.resolve(suite.dir, name), { keyColumn: 'case_id' })) {
    const id = caseIdOf(value.case_id, place)
    const count = counts.get(id)
    if (count !== undefined) {
      counts.set(id, count + 1)
      yield readRun(value, { case_id: id, run: count + 1 }, `${name}:${place.line}`)
    } else if (!known.has(id)) {
      // A run under a misspelt id would never be checked, and it may be the one that holds the violation.
      throw new UsageError({ place, ...unknownName('case', id, known) })
    }
  }
}
