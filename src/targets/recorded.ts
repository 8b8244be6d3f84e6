import path from 'node:path'
import { globSync, isDynamicPattern } from 'tinyglobby'
import * as z from 'zod'
import type { Case } from '../domain/case.ts'
import { UsageError, type Place } from '../domain/problem.ts'
import type { Run } from '../domain/run.ts'
import { replyOfTest } from '../domain/test-result.ts'
import { code } from '../domain/text.ts'
import { isFile } from '../files/is-file.ts'
import { readJUnit } from '../files/read-junit.ts'
import { readRecords } from '../files/read-records.ts'
import { unknownName } from '../files/unknown-name.ts'
import { inspectFile } from './inspect-file.ts'
import { readRun } from './read-run.ts'
import { defineTarget, type ListedTest, type TargetContext } from './target.ts'

export const recordedTarget = defineTarget({
  name: 'recorded',
  options: z
    .string()
    .min(1)
    .describe(
      'A file or a glob of runs made earlier: each line, `{case_id, ...reply}`, is one run. In JUnit XML, each test is a case, each of its appearances a run, and its `classname` a slice.',
    ),
  inspect(name, { dir }) {
    const files = filesOf(name, dir)
    if (files.length > 0) return { files }
    if (!isDynamicPattern(name)) return inspectFile(name, dir)
    const remedy = 'Write the files before this step, and give their path from the folder of the suite file.'
    return { issues: [{ path: [], message: `No file matches ${code(name)}.`, remedy }] }
  },
  async tests(name, { dir }) {
    const files = filesOf(name, dir).filter(isJUnit)
    if (files.length === 0 && !isJUnit(name)) return undefined
    const tests = new Map<string, ListedTest>()
    for (const file of files) {
      for (const { id, classname, place } of await readJUnit(file))
        if (!tests.has(id)) tests.set(id, { id, input: { test: id }, slices: [classname], place })
    }
    return [...tests.values()]
  },
  runs: recordedRuns,
})

const isJUnit = (file: string): boolean => /\.xml$/i.test(file)

function filesOf(name: string, dir: string): string[] {
  const file = path.resolve(dir, name)
  if (isFile(file)) return [file]
  const found = globSync(name.replaceAll('\\', '/'), { cwd: dir, absolute: true, expandDirectories: false })
  return found.map((one) => path.resolve(one)).toSorted(new Intl.Collator('en', { numeric: true }).compare)
}

function caseIdOf(id: unknown, place: Place): string {
  if (typeof id === 'string' || typeof id === 'number' || typeof id === 'bigint') return String(id)
  throw new UsageError({
    place,
    message: 'This recorded run has no `case_id`.',
    remedy: 'Give each run the id of its case. Try: {"case_id": "refund", "output": "…"}',
  })
}

async function* recordedRuns(name: string, cases: Case[], { suite }: TargetContext): AsyncGenerator<Run> {
  const counts = new Map(cases.map(({ id }) => [id, 0]))
  const known = new Set(suite.cases.map(({ id }) => id))
  const nextOf = (id: string): Pick<Run, 'case_id' | 'run'> => ({
    case_id: id,
    run: counts.set(id, counts.get(id)! + 1).get(id)!,
  })

  for (const file of filesOf(name, suite.dir)) {
    if (isJUnit(file)) {
      for (const test of await readJUnit(file))
        if (counts.has(test.id)) yield { ...nextOf(test.id), seed: 0, latency_ms: test.ms, ...replyOfTest(test) }
      continue
    }
    const shown = path.relative(suite.dir, file)
    for await (const { value, place } of readRecords(file, {
      keyColumn: 'case_id',
      encoding: suite.written?.encoding as string | undefined,
    })) {
      const id = caseIdOf(value.case_id, place)
      if (counts.has(id)) yield readRun(value, nextOf(id), `${shown}:${place.line}`)
      // A run under a misspelt id would never be checked, and it may be the one that holds the violation.
      else if (!known.has(id)) throw new UsageError({ place, ...unknownName('case', id, known) })
    }
  }
}
