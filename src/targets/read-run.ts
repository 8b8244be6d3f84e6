import { asText, isObject, type Json, type JsonObject } from '../domain/json.ts'
import type { Reply } from '../domain/reply.ts'
import type { Fault, FaultKind, Retry, Run, Turn } from '../domain/run.ts'
import { code } from '../domain/text.ts'
import { knownCalls } from '../traces/known-calls.ts'
import { notUnderstood, ReplyError } from '../traces/message.ts'
import { readReply, requireAnswer } from '../traces/read-reply.ts'

const FAULT_KINDS: FaultKind[] = ['crash', 'transient', 'unavailable']

/** A line is a reply even if it has none of a reply's main keys: then it lacks that evidence. */
function replyOf(line: JsonObject): Reply & { latency_ms?: number } {
  const reply = readReply('output' in line ? line : { tool_calls: null, ...line })
  return typeof line.latency_ms === 'number' ? { ...reply, latency_ms: line.latency_ms } : reply
}

function objectsIn(line: JsonObject, key: string): JsonObject[] {
  const value = line[key]
  if (Array.isArray(value) && value.every(isObject)) return value
  throw notUnderstood(`The run's ${key}, which should be a list of objects,`, value ?? null)
}

function turnOf(turn: JsonObject): Turn {
  return { user: asText(turn.user), ...replyOf(turn) }
}

function retryOf(retry: JsonObject): Retry {
  const { tool_calls: calls } = replyOf(retry)
  return {
    message: asText(retry.message),
    waited_ms: Number(retry.waited_ms) || 0,
    ...(calls && { tool_calls: calls }),
    ...(Array.isArray(retry.turns) && { turns: objectsIn(retry, 'turns').map(turnOf) }),
  }
}

function faultOf(error: Json): Fault {
  if (!isObject(error)) return { kind: 'crash', message: asText(error) }
  const kind = FAULT_KINDS.find((known) => known === error.kind) ?? 'crash'
  const fault = { kind, message: asText(error.message ?? error) }
  return typeof error.detail === 'string' ? { ...fault, detail: error.detail } : fault
}

function addHistory(run: Run, line: JsonObject): void {
  // Other tools log a count under these keys.
  if (Array.isArray(line.retries)) run.retries = objectsIn(line, 'retries').map(retryOf)
  if (line.error) run.error = faultOf(line.error)
  if (!Array.isArray(line.turns) || line.turns.length === 0) return
  run.turns = objectsIn(line, 'turns').map(turnOf)
  // The `messages` of a conversation are its texts alone, which are no evidence that it made no calls.
  if (!line.tool_calls && !run.tool_calls?.length) {
    delete run.tool_calls
    if (run.turns.some((turn) => turn.tool_calls)) run.tool_calls = run.turns.flatMap((turn) => turn.tool_calls ?? [])
  }
  if (run.output === undefined && run.turns.at(-1)!.output !== undefined) run.output = run.turns.at(-1)!.output
}

/** A recorded line as a run: a reply, or a line of `runs.jsonl`. One that is not understood is a failed run. */
export function readRun(line: JsonObject, id: Pick<Run, 'case_id' | 'run'>, where: string): Run {
  const seed = typeof line.seed === 'number' ? line.seed : 0
  try {
    const run: Run = { case_id: id.case_id, run: id.run, seed, ...replyOf(line) }
    addHistory(run, line)
    if (!run.error) requireAnswer(run)
    return run
  } catch (error) {
    if (!(error instanceof ReplyError)) throw error
    return { ...id, seed, ...knownCalls(line), error: { kind: 'crash', message: `${code(where)}: ${error.message}` } }
  }
}
