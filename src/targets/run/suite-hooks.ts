import type { Case } from '../../domain/case.ts'
import type { Host } from '../../domain/host.ts'
import type { Notice } from '../../domain/notice.ts'
import type { Fault } from '../../domain/run.ts'
import type { Suite } from '../../domain/suite.ts'
import { asFailure } from './converse.ts'
import { runHook, runTeardown } from './hooks.ts'

export interface SuiteHooks {
  /** Why the set-up failed. No run can be made then. */
  fault?: Fault | undefined
  /** Gives a notice if the `teardown` failed. */
  tearDown(): Promise<Notice | undefined>
}

/** Runs the suite's `setup`. What that leaves running, such as a database, lives until after the `teardown`. */
export async function setUpSuite(suite: Suite, cases: Case[], host: Host): Promise<SuiteHooks> {
  const { setup, teardown, dir } = suite
  const stops: (() => Promise<void>)[] = []
  const target = cases.find((testCase) => testCase.target.kind === 'python')?.target
  const context = { dir, host, args: [], env: {}, target, keep: (stop: () => Promise<void>) => void stops.push(stop) }

  async function tearDown(): Promise<Notice | undefined> {
    const notice = teardown && (await runTeardown(teardown, { ...context, name: "The suite's `teardown`" }))
    await Promise.all(stops.map((stop) => stop()))
    return notice
  }

  try {
    if (setup) await runHook(setup, { ...context, name: "The suite's `setup`" })
    return { tearDown }
  } catch (error) {
    if (host.signal.aborted) await tearDown()
    return { fault: asFailure(error).fault, tearDown }
  }
}
