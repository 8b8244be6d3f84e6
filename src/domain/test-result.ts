import { isObject } from './json.ts'
import type { Reply } from './reply.ts'
import type { Fault } from './run.ts'

/** How one of a team's own tests ended. `error` is a fault around the test, as in a fixture or an import. */
export interface TestResult {
  status: 'passed' | 'failed' | 'skipped' | 'error'
  message?: string
  detail?: string
  ms?: number
}

/** A test's name as the id of a case. */
export function oneLine(name: string): string {
  return name.replaceAll(/[\p{Cc}\u2028\u2029]+/gu, ' ').trim()
}

/** Whether the output is a test's message, whose length says nothing of the application. */
export function isOfTest({ state }: Reply): boolean {
  return isObject(state) && (state.test === 'passed' || state.test === 'failed')
}

/** The reply that the oracle `test_passed` reads, or why the test gave none. A skipped test is missing evidence. */
export function replyOfTest({ status, message, detail }: TestResult): Reply & { error?: Fault } {
  const more = detail && detail !== message ? { detail } : undefined
  if (status === 'passed') return { output: 'passed', state: { test: status } }
  if (status === 'failed') return { output: message || 'failed', state: { test: status, ...more } }
  if (status === 'error') return { error: { kind: 'crash', message: message || 'The test ended in error.', ...more } }
  const skipped = `The test was skipped${message ? `: ${message}` : '.'}`
  return { error: { kind: 'unavailable', message: skipped, detail: 'To leave it out, name it in `target.exclude`.' } }
}
