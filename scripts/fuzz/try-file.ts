import assert from 'node:assert/strict'
import path from 'node:path'
import type { Host } from '../../src/domain/host.ts'
import type { Json } from '../../src/domain/json.ts'
import { UsageError } from '../../src/domain/problem.ts'
import { readRecords } from '../../src/files/read-records.ts'
import { loadSuite } from '../../src/suite/load-suite.ts'
import { select } from '../../src/suite/select.ts'
import { snapshotOf } from '../../src/suite/snapshot.ts'
import { suiteChanges } from '../../src/suite/suite-changes.ts'

/** Uses a file as a job would. Throws for anything but success, or a refusal with a place and a remedy. */
export async function tryFile(name: string, host: Host, soundSnapshot: Json): Promise<'read' | 'refused'> {
  try {
    await (name.startsWith('runs.') ? useRecords(path.join(host.cwd, name)) : useSuite(host, soundSnapshot))
    return 'read'
  } catch (error) {
    if (!(error instanceof UsageError)) throw error
    assert.ok(error.problems[0]?.place, 'The refusal has no place.')
    for (const { message, remedy } of error.problems) assert.ok(message && remedy, `No remedy for: ${message}`)
    return 'refused'
  }
}

async function useRecords(file: string): Promise<void> {
  for await (const { place } of readRecords(file, { keyColumn: 'case_id' })) assert.ok(place.line)
}

async function useSuite(host: Host, soundSnapshot: Json): Promise<void> {
  const suite = await loadSuite('passband.yml', host)
  assert.equal(select(suite, { tier: 'scheduled' }).cases.length, suite.cases.length)
  select(suite, { tier: 'pr', changes: { paths: ['prompts/a.txt', 'docs/de/a.md', 'kb/a'] } })
  assert.deepEqual(suiteChanges(snapshotOf(suite), suite), [], 'The suite differs from itself.')
  suiteChanges(soundSnapshot, suite)
}
