import fs from 'node:fs'
import path from 'node:path'
import { lock } from 'proper-lockfile'
import type { Host } from '../../domain/host.ts'
import { type Problem, UsageError } from '../../domain/problem.ts'
import { retrying, TryAgain } from '../../domain/retrying.ts'
import type { CheckedRun } from '../../domain/run.ts'
import { unwritable } from '../../redaction/unwritable.ts'
import type { LineWriter } from '../../redaction/writer.ts'
import { BASE_RUNS_FILE } from '../../report/html/embed-runs.ts'
import type { Prepared } from './prepare.ts'

export const RUNS_FILE = 'runs.jsonl'

const VERDICT_FILES = ['result.json', 'junit.xml', 'comment.md', 'report.html', BASE_RUNS_FILE]
/** The lock of a job that was killed is taken over after this. */
const STALE_MS = 5000
const POLL_MS = 200

/** An earlier job's `pass` must not be there to be read if this one cannot start, or cannot write its own verdict. */
export function forgetVerdict(out: string): void {
  for (const file of VERDICT_FILES.map((name) => path.join(out, name))) {
    try {
      if (fs.statSync(file, { throwIfNoEntry: false })?.isFile()) fs.rmSync(file)
    } catch (error) {
      throw new UsageError(unwritable(file, error))
    }
  }
}

/** Jobs take turns in a folder, since each builds on the baseline that the last one left. One that cannot be written is refused. */
export async function inOutFolder<Value>(out: string, host: Host, work: () => Promise<Value>): Promise<Value> {
  const settings = { lockfilePath: path.join(out, '.lock'), stale: STALE_MS, onCompromised: (): void => {} }
  const release = await retrying(async (attempt) => {
    try {
      fs.mkdirSync(out, { recursive: true })
      return await lock(out, settings)
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'ELOCKED') throw new UsageError(unwritable(out, error))
      if (attempt === 1) host.info(`Waiting for the other job that writes to ${out}.`)
      throw new TryAgain(POLL_MS)
    }
  }, host.signal)
  try {
    return await work()
  } finally {
    await release().catch(() => undefined)
  }
}

export interface RunLog {
  write(run: CheckedRun): void
  /** Returns the problem, if the file could not be written. */
  commit(): Problem[]
  discard(): void
}

/** `runs.jsonl`. A disk that fails must not cost the verdict of runs that were already paid for. */
export function openRunLog({ options, suite, writer }: Prepared): RunLog {
  const file = path.join(options.out, RUNS_FILE)
  const problems: Problem[] = []
  let lines: LineWriter | undefined

  function attempt(act: () => void): void {
    if (problems.length > 0) return
    try {
      act()
    } catch (error) {
      problems.push(unwritable(file, error))
      lines?.discard()
    }
  }

  // The file may be the very one that a `recorded` target reads.
  if (!suite.cases.some(({ files }) => files.includes(file))) attempt(() => (lines = writer.lines(file)))
  return {
    write: (run) => attempt(() => lines?.write(run)),
    commit() {
      attempt(() => lines?.commit())
      return problems
    },
    discard: () => lines?.discard(),
  }
}
