import path from 'node:path'
import type { CaseRow } from '../../domain/decision.ts'
import { jsonText, parseJson } from '../../domain/json.ts'
import type { Result } from '../../domain/result.ts'
import { type CheckedRun, hasFailed } from '../../domain/run.ts'
import { isFile } from '../../files/is-file.ts'
import { streamLines } from '../../files/text/stream-lines.ts'
import { excerptOf } from '../../traces/excerpt-of.ts'
import { SIZE, viewOf, quotedRuns } from './run-views.ts'
import type { Given, RunView } from './viewer/data.ts'

/** Beside `runs.jsonl`: one run of the base for each case. */
export const BASE_RUNS_FILE = 'base-runs.jsonl'

export interface EmbeddedRuns {
  cases: Map<string, { given?: Given; runs: RunView[]; before?: RunView }>
  /** Whether there was a file of runs to read. */
  complete: boolean
}

interface Room {
  runs: number
  chars: number
}

const MAY_HAVE_FAILED = /"(fail|error)"/

/** The runs that the page carries: the failing ones first, then one of each case, and then the rest. */
export async function embedRuns(result: Result, file: string): Promise<EmbeddedRuns> {
  const room: Room = { runs: 5000, chars: 8_000_000 }
  const known = new Set(result.cases.map((row) => row.id))
  const troubled = new Map(result.cases.filter(isTroubled).map((row) => [row.id, row]))
  const cases: EmbeddedRuns['cases'] = new Map()
  const withPass = new Set<string>()

  function keep(caseId: string, from: Room, view: RunView): void {
    from.runs--
    from.chars -= jsonText(view).length
    const entry = cases.get(caseId) ?? { runs: [] }
    cases.set(caseId, entry)
    entry.runs.push(view)
    // Every run of a case has the same input, and only the first carries it.
    if (view.input !== undefined) entry.given ??= { input: view.input }
  }
  const kept = ({ case_id: id }: CheckedRun): RunView[] => cases.get(id)?.runs ?? []
  const take = (isWanted: (run: CheckedRun) => boolean, line = /^/): Promise<void> =>
    readRuns(
      file,
      (run) => {
        if (!known.has(run.case_id)) return
        if (hasRoom(room) && !kept(run).some((view) => view.run === run.run) && isWanted(run))
          keep(run.case_id, room, viewOf(run))
        const entry = cases.get(run.case_id)
        if (!entry || !run.given || entry.given?.context) return
        const { input, context } = excerptOf({ case_id: run.case_id, run: 1, seed: 0, given: run.given }, SIZE)
        entry.given = { input, context }
        if (context) room.chars -= jsonText(context).length
      },
      (text) => line.test(text),
      () => hasRoom(room),
    )

  const complete = isFile(file)
  if (troubled.size > 0) {
    await take((run) => hasFailed(run) && kept(run).length === 0, MAY_HAVE_FAILED)
    await take(hasFailed, MAY_HAVE_FAILED)
  }
  const ofBase: Room = { runs: 3000, chars: 3_000_000 }
  await take((run) => !withPass.has(run.case_id) && !hasFailed(run) && withPass.add(run.case_id).size > 0)
  await take(() => true)

  // The runs that the comment quotes are in the result, and have room of their own.
  const quoted: Room = { runs: 1000, chars: 2_000_000 }
  const violators = result.violations.flatMap(({ case_id }) => troubled.get(case_id) ?? [])
  for (const row of new Set([...violators, ...troubled.values()])) {
    for (const view of quotedRuns(row)) {
      if (!hasRoom(quoted)) break
      const entry = cases.get(row.id)
      const twin = entry?.runs.find(({ run }) => run === view.run)
      if (entry && twin) complement(entry, twin, view)
      else keep(row.id, quoted, view)
    }
  }
  for (const { runs } of cases.values()) runs.sort((a, b) => a.run - b.run)
  const useBase = (run: CheckedRun): void => {
    const entry = cases.get(run.case_id)
    if (!entry || !hasRoom(ofBase)) return
    entry.before = { ...viewOf(run), unshown: undefined, metrics: undefined }
    ofBase.chars -= jsonText(entry.before).length
  }
  await readRuns(
    path.join(path.dirname(file), BASE_RUNS_FILE),
    useBase,
    () => true,
    () => hasRoom(ofBase),
  )
  return { cases, complete }
}

/** A damaged line costs the page one transcript, and nothing more. */
async function readRuns(
  file: string,
  use: (run: CheckedRun) => void,
  isWanted: (line: string) => boolean,
  wantsMore: () => boolean,
): Promise<void> {
  if (!isFile(file) || !wantsMore()) return
  for await (const lines of streamLines(file)) {
    for (const line of lines) {
      try {
        if (isWanted(line)) use(parseJson(line) as unknown as CheckedRun)
      } catch {
        continue
      }
    }
    if (!wantsMore()) break
  }
}

function hasRoom(room: Room): boolean {
  return room.runs > 0 && room.chars > 0
}

function isTroubled(row: CaseRow): boolean {
  return row.errors > 0 || Object.values(row.properties).some(({ outcomes }) => /[fe]/.test(outcomes))
}

/** The result knows the findings of oracles that look at all runs, and the input of a run that is not the first. */
function complement(entry: { given?: Given }, run: RunView, quoted: RunView): void {
  entry.given ??= { input: quoted.input, context: quoted.context }
  const missing = quoted.findings?.filter(({ property }) => !run.findings?.some((other) => other.property === property))
  if (missing?.length) run.findings = [...(run.findings ?? []), ...missing]
}
