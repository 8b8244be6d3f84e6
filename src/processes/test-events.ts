import type { JsonObject } from '../domain/json.ts'
import type { TestResult } from '../domain/test-result.ts'
import type { Thrown } from './protocol.ts'

// What Passband and its plugins for pytest and Vitest tell each other. `PASSBAND_TESTS` names the file of the job.

export interface TestJob {
  /** The file that the plugin appends to, an event a line. */
  events: string
  /** The tests to run, and their files. Without them, all tests are listed and none is run. */
  tests?: { id: string; params?: JsonObject }[]
  files?: string[]
}

export interface FoundTest {
  id: string
  file: string
  line: number
  markers: string[]
  /** Its code, with what it shares in its file, and without the layout. */
  source: string
  params?: JsonObject
  /** It is marked to be skipped, on no condition. */
  off: boolean
}

export type TestEvent =
  | ({ type: 'found' } & FoundTest)
  | { type: 'unloaded'; file: string; message: string; skipped?: boolean }
  | { type: 'started'; id: string }
  | ({ type: 'ended'; id: string; thrown?: Thrown | null } & TestResult)
