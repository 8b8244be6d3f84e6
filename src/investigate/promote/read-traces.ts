import { asText, isObject, type Json, type JsonObject } from '../../domain/json.ts'
import { UsageError } from '../../domain/problem.ts'
import type { Outcome, Run } from '../../domain/run.ts'
import { readRecords } from '../../files/read-records.ts'
import { unknownName } from '../../files/unknown-name.ts'
import { readRun } from '../../targets/read-run.ts'
import { turnsOf } from '../../traces/conversation.ts'

const MOST_NAMES_KEPT = 1000

/** A line of `imported.jsonl` or `runs.jsonl`. */
export interface Trace {
  /** Its id, and its number among the lines of that id: `refund#2`. */
  name: string
  run: Run
  /** What the user asked, if the line says. */
  input?: Json
  /** The user's messages, if it is a conversation. */
  said: string[]
  metadata?: Json
  /** What a job found, if the line is from `runs.jsonl`. */
  outcomes?: Record<string, Outcome>
  line: JsonObject
}

export async function* readTraces(files: string[]): AsyncGenerator<Trace> {
  const counts = new Map<string, number>()
  for (const file of files) {
    for await (const { value: line, place } of readRecords(file, { keyColumn: 'case_id' })) {
      if (typeof line.case_id !== 'string' && typeof line.case_id !== 'number') {
        throw new UsageError({
          place,
          message: 'This is no imported trace or run: it has no `case_id`.',
          remedy: 'Convert the file with `passband import`, and promote the `imported.jsonl` that it writes.',
        })
      }
      const id = String(line.case_id)
      counts.set(id, (counts.get(id) ?? 0) + 1)
      const number = typeof line.run === 'number' ? line.run : counts.get(id)!
      const run = readRun(line, { case_id: id, run: number }, `line ${place.line}`)
      const said = (run.turns ?? turnsOf(run.messages ?? [])).map(({ user }) => user)
      const input = line.input ?? (isObject(line.given) ? line.given.input : undefined)
      yield { name: `${id}#${number}`, run, input, said, metadata: line.metadata, outcomes: outcomesIn(line), line }
    }
  }
}

/** Passes on the traces that are wanted, and throws at the end if one of them was not there. */
export async function* onlyNamed(traces: AsyncIterable<Trace>, wanted: string[] | undefined): AsyncGenerator<Trace> {
  const unmet = new Set(wanted)
  const others = new Set<string>()
  for await (const trace of traces) {
    const names = [trace.name, trace.run.case_id]
    for (const name of names) unmet.delete(name)
    if (others.size < MOST_NAMES_KEPT) others.add(trace.name)
    if (!wanted || names.some((name) => wanted.includes(name))) yield trace
  }
  const [missing] = unmet
  if (missing !== undefined) throw new UsageError(unknownName('trace', missing, others))
}

function outcomesIn({ outcomes }: JsonObject): Record<string, Outcome> | undefined {
  if (!isObject(outcomes)) return undefined
  const entries = Object.entries(outcomes).flatMap(([id, outcome]) =>
    isObject(outcome) ? [[id, outcomeOf(outcome)] as const] : [],
  )
  return Object.fromEntries(entries)
}

function outcomeOf({ status, evidence, turn }: JsonObject): Outcome {
  return {
    status: status === 'pass' || status === 'fail' ? status : 'error',
    evidence: asText(evidence),
    turn: typeof turn === 'number' ? turn : undefined,
  }
}
