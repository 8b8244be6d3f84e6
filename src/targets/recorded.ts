import path from 'node:path'
import * as z from 'zod'
import type { Case } from '../domain/case.ts'
import { nearest } from '../domain/nearest.ts'
import type { Notice } from '../domain/notice.ts'
import { UsageError, type Place } from '../domain/problem.ts'
import type { Run } from '../domain/run.ts'
import { code, listNames, plural } from '../domain/text.ts'
import { readRecords } from '../files/read-records.ts'
import { inspectFile } from './inspect-file.ts'
import { readRun } from './read-run.ts'
import { defineTarget, type TargetContext } from './target.ts'

export const recordedTarget = defineTarget({
  name: 'recorded',
  options: z.string().min(1).describe('A file of runs made earlier: each line, `{case_id, ...reply}`, is one run.'),
  inspect: (name, { dir }) => inspectFile(name, dir),
  runs: recordedRuns,
})

const MOST_NAMES_KEPT = 1000

function caseIdOf(id: unknown, place: Place): string {
  if (typeof id === 'string' || typeof id === 'number') return String(id)
  throw new UsageError({
    place,
    message: 'This recorded run has no `case_id`.',
    remedy: 'Give each run the id of its case. Try: {"case_id": "refund", "output": "…"}',
  })
}

function unknownCases(
  name: string,
  lines: number,
  firstLines: Map<string, number | undefined>,
  known: Set<string>,
): Notice {
  const [first, line] = [...firstLines][0]!
  const near = nearest(first, known)
  const where = line === undefined ? '' : `, from line ${line}`
  return {
    kind: 'unknown_recorded_cases',
    message: `${code(name)} has ${plural(lines, 'run')} that no case checks${where}: ${listNames([...firstLines.keys()])}.`,
    remedy: near
      ? `Is ${code(first)} meant to be ${code(near)}?`
      : 'Add those cases to the suite, or remove their runs.',
  }
}

async function* recordedRuns(name: string, cases: Case[], context: TargetContext): AsyncGenerator<Run> {
  const { suite } = context
  const counts = new Map(cases.map(({ id }) => [id, 0]))
  const known = new Set(suite.cases.map(({ id }) => id))
  const unknown = new Map<string, number | undefined>()
  let unknownLines = 0

  for await (const { value, place } of readRecords(path.resolve(suite.dir, name), { keyColumn: 'case_id' })) {
    const id = caseIdOf(value.case_id, place)
    const count = counts.get(id)
    if (count !== undefined) {
      counts.set(id, count + 1)
      yield readRun(value, { case_id: id, run: count + 1 }, `${name}:${place.line}`)
    } else if (!known.has(id)) {
      unknownLines++
      if (!unknown.has(id) && unknown.size < MOST_NAMES_KEPT) unknown.set(id, place.line)
    }
  }
  if (unknownLines > 0) context.warn(unknownCases(name, unknownLines, unknown, known))
}
