import type { CaseRow } from '../../domain/decision.ts'
import { jsonText, parseJson } from '../../domain/json.ts'
import type { Result } from '../../domain/result.ts'
import type { CheckedRun } from '../../domain/run.ts'
import { isFile } from '../../files/is-file.ts'
import { streamLines } from '../../files/text/stream-lines.ts'
import { excerptOf } from '../../traces/excerpt-of.ts'
import { SIZE, viewOf, quotedRuns } from './run-views.ts'
import type { Given, RunView } from './viewer/data.ts'

export interface EmbeddedRuns {
  cases: Map<string, { given?: Given; runs: RunView[] }>
  /** Whether there was a file of runs to read. */
  complete: boolean
}

interface Room {
  runs: number
  chars: number
}

const MAY_HAVE_FAILED = /"(fail|error)"/

/**
 * The runs that the page carries. Failing runs, passing runs of the same cases, and all others each have their own
 * room, so that the file is read once and passing runs never displace failing ones.
 */
export async function embedRuns(result: Result, file: string): Promise<EmbeddedRuns> {
  const failing: Room = { runs: 2000, chars: 5_000_000 }
  const beside: Room = { runs: 500, chars: 1_000_000 }
  const passing: Room = { runs: 1000, chars: 1_500_000 }
  const known = new Set(result.cases.map((row) => row.id))
  const troubled = new Map(result.cases.filter(isTroubled).map((row) => [row.id, row]))
  const cases: EmbeddedRuns['cases'] = new Map()
  const share = Math.max(1, Math.floor(failing.runs / Math.max(1, troubled.size)))

  function keep(caseId: string, room: Room, view: RunView): void {
    room.runs--
    room.chars -= jsonText(view).length
    const entry = cases.get(caseId) ?? { runs: [] }
    cases.set(caseId, entry)
    entry.runs.push(view)
    // Every run of a case has the same input, and only the first carries it.
    if (view.input !== undefined) entry.given ??= { input: view.input }
  }

  function consider(run: CheckedRun): void {
    if (!known.has(run.case_id)) return
    const failed = run.error !== undefined || Object.values(run.outcomes).some(({ status }) => status !== 'pass')
    const room = failed ? failing : troubled.has(run.case_id) ? beside : passing
    const alike = (): number => cases.get(run.case_id)?.runs.filter((view) => isFailure(view) === failed).length ?? 0
    if (hasRoom(room) && (room === passing || alike() < share)) keep(run.case_id, room, viewOf(run))
    const entry = cases.get(run.case_id)
    if (entry && run.given?.context && hasRoom(room)) {
      const { input, context } = excerptOf({ case_id: run.case_id, run: 1, seed: 0, given: run.given }, SIZE)
      entry.given = { input, context }
      room.chars -= jsonText(context).length
    }
  }

  const wantsPassing = (): boolean =>
    (troubled.size < known.size && hasRoom(passing)) || (troubled.size > 0 && hasRoom(beside))
  const wantsFailing = (): boolean => troubled.size > 0 && hasRoom(failing)

  /** Parsing is most of the work, so a line that no room is left for is not parsed. */
  function isWanted(line: string): boolean {
    return wantsPassing() || (wantsFailing() && MAY_HAVE_FAILED.test(line))
  }

  const complete = await readRuns(file, consider, isWanted, () => wantsPassing() || wantsFailing())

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
  return { cases, complete }
}

/** Whether the file was there. A damaged line costs the page one transcript, and nothing more. */
async function readRuns(
  file: string,
  use: (run: CheckedRun) => void,
  isWanted: (line: string) => boolean,
  wantsMore: () => boolean,
): Promise<boolean> {
  if (!isFile(file)) return false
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
  return true
}

function hasRoom(room: Room): boolean {
  return room.runs > 0 && room.chars > 0
}

function isTroubled(row: CaseRow): boolean {
  return row.errors > 0 || Object.values(row.properties).some(({ outcomes }) => /[fe]/.test(outcomes))
}

function isFailure(view: RunView): boolean {
  return view.findings !== undefined || view.error !== undefined
}

/** The result knows the findings of oracles that look at all runs, and the input of a run that is not the first. */
function complement(entry: { given?: Given }, run: RunView, quoted: RunView): void {
  entry.given ??= { input: quoted.input, context: quoted.context }
  const missing = quoted.findings?.filter(({ property }) => !run.findings?.some((other) => other.property === property))
  if (missing?.length) run.findings = [...(run.findings ?? []), ...missing]
}
