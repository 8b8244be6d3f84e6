import path from 'node:path'
import type { Problem } from '../../domain/problem.ts'
import type { CheckedRun } from '../../domain/run.ts'
import type { LineWriter, Writer } from '../../redaction/writer.ts'
import { unwritable } from '../../redaction/unwritable.ts'

export const RUNS_FILE = 'runs.jsonl'

export interface RunLog {
  write(run: CheckedRun): void
  /** Returns the problem, if the file could not be written. */
  commit(): Problem[]
  discard(): void
}

/** `runs.jsonl`. A disk that fails must not cost the verdict of runs that were already paid for. */
export function openRunLog(out: string, writer: Writer): RunLog {
  const file = path.join(out, RUNS_FILE)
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

  attempt(() => (lines = writer.lines(file)))
  return {
    write: (run) => attempt(() => lines?.write(run)),
    commit() {
      attempt(() => lines?.commit())
      return problems
    },
    discard: () => lines?.discard(),
  }
}
