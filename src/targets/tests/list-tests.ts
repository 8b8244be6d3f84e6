import fs from 'node:fs'
import path from 'node:path'
import { hashOf } from '../../domain/hash.ts'
import type { JsonObject } from '../../domain/json.ts'
import { UsageError } from '../../domain/problem.ts'
import { relativePath } from '../../domain/relative-path.ts'
import { oneLine } from '../../domain/test-result.ts'
import { code } from '../../domain/text.ts'
import { fileDigest } from '../../files/file-digest.ts'
import { isFile } from '../../files/is-file.ts'
import { importedFiles } from '../../oracles/custom/imported-files.ts'
import type { FoundTest } from '../../processes/test-events.ts'
import type { ListedTest, TestPlace } from '../target.ts'
import { startTests } from './start-tests.ts'

/** The `input` of a test's case. So the case's hash changes when the test, its helpers or its data do. */
export interface TestInput extends JsonObject {
  test: string
  file: string
  code: string
}

const NO_TESTS = 5
const TEST_CODE = /(^|\/)(conftest\.py$|(tests?|__tests__)\/)/

export async function listTests(place: TestPlace): Promise<ListedTest[]> {
  const cwd = path.resolve(place.dir, place.spec.cwd ?? '')
  const filesOf = testFilesReader()
  const digests = new Map<string, (string | null)[]>()
  const tests: ListedTest[] = []
  for (const { id, file: found, line, markers, source, params = {}, off } of await collectTests(place)) {
    const file = relativePath(fs.realpathSync(cwd), fs.realpathSync(found))
    if (!digests.has(file))
      digests.set(
        file,
        (await filesOf(file, cwd)).map((name) => fileDigest(path.join(cwd, name))),
      )
    const input = {
      test: id,
      file,
      code: hashOf([source, digests.get(file)]),
      ...(Object.keys(params).length > 0 && { params }),
    }
    tests.push({
      id: oneLine(id),
      input,
      slices: [file, ...markers],
      place: { file: path.resolve(cwd, file), line },
      isOff: off,
    })
  }
  return tests
}

/**
 * Finds the files that are part of a file's tests, and not of the application: each `conftest.py` above it, and what
 * these import from a folder of tests. Paths are from `cwd`.
 */
export function testFilesReader(): (file: string, cwd: string) => Promise<string[]> {
  const known = new Map<string, Promise<string[]>>()
  async function find(file: string, cwd: string): Promise<string[]> {
    const folders = file.endsWith('.py') ? file.split('/').map((_, depth, parts) => parts.slice(0, depth)) : []
    const above = folders.map((parts) => path.join(cwd, ...parts, 'conftest.py')).filter(isFile)
    const imported = await Promise.all([path.join(cwd, file), ...above].map((one) => importedFiles(one, cwd)))
    const names = [...above, ...imported.flat()].map((one) => relativePath(cwd, one))
    return [...new Set(names)].filter((name) => name !== file && !name.startsWith('../') && TEST_CODE.test(name))
  }
  return (file, cwd) => {
    const key = path.join(cwd, file)
    if (!known.has(key)) known.set(key, find(file, cwd))
    return known.get(key)!
  }
}

/** All the tests. A file that does not load is a `UsageError`, since its tests would look deleted. */
async function collectTests(place: TestPlace): Promise<FoundTest[]> {
  const { events, exitCode, how, printed } = await startTests({}, place)
  const remedy = 'Make the tests run by themselves in this job: install their packages, and set their variables.'
  const problems = events.flatMap((event) => {
    if (event.type !== 'unloaded') return []
    const file = event.file
      ? code(path.isAbsolute(event.file) ? path.relative(place.dir, event.file) : event.file)
      : 'A file'
    const message = `${file} ${event.skipped ? 'was skipped as a whole' : 'could not be loaded'}:\n${event.message}`
    return { message, remedy: `${remedy} Or leave the file out with \`args\`.` }
  })
  if (problems.length > 0) throw new UsageError(problems)
  if (exitCode !== 0 && exitCode !== NO_TESTS)
    throw new UsageError({ message: `The tests could not be listed. ${how}\n${printed}`, remedy })
  return events.filter((event) => event.type === 'found')
}
