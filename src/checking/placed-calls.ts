import type { Json } from '../domain/json.ts'
import type { ToolCall } from '../domain/reply.ts'
import type { Run } from '../domain/run.ts'
import { readConversation } from '../traces/conversation.ts'

interface Place {
  name: string
  turn?: number | undefined
  /** The same for the calls of one turn that were asked for at once. */
  response?: number | undefined
}

/** Where a conversation has each of its calls. Its turns are counted as `turnsOf` counts them. */
function placesIn(messages: Json[] = []): Place[] {
  const places: Place[] = []
  let [turn, response, previous] = [0, 0, 'user']
  for (const message of readConversation(messages)) {
    if (message.role === 'system') continue
    if (message.role !== 'user' && previous === 'user') turn++
    // Some formats give each call of one response a message of its own.
    if (message.role === 'assistant' && previous !== 'assistant') response++
    if (message.role === 'assistant') for (const { name } of message.calls) places.push({ name, turn, response })
    previous = message.role
  }
  return places
}

/** The places of these calls, if they are the last ones of the messages: an application may repeat its history. */
function placesOf(calls: ToolCall[], messages: Json[] | undefined, turn: number | undefined): Place[] {
  const told = calls.length > 0 ? placesIn(messages).slice(-calls.length) : []
  const isTold = calls.every(({ name }, at) => told[at]?.name === name)
  return calls.map(({ name, step }, at) => {
    const place = isTold ? told[at] : undefined
    return {
      name,
      turn: turn ?? place?.turn,
      response: place?.response ?? step ?? (calls.length === 1 ? 1 : undefined),
    }
  })
}

/**
 * Gives the calls of a run, or the first of them, their `position`, `turn` and `step`, each from 1. What the run does
 * not tell is absent. The keys are hidden, so that a call still equals its name, arguments and result.
 */
export function callPlacer(run: Run, isOneTurn: boolean): (calls: ToolCall[]) => ToolCall[] {
  const places = run.turns?.length
    ? run.turns.flatMap((turn, index) => placesOf(turn.tool_calls ?? [], turn.messages, index + 1))
    : placesOf(run.tool_calls ?? [], run.messages, isOneTurn ? 1 : undefined)
  let count = 0
  const steps = places.map(({ turn, response }, at) => {
    if (response === undefined) return undefined
    const before = places[at - 1]
    return before?.response === response && before.turn === turn ? count : ++count
  })
  const place = ({ step: _step, ...call }: ToolCall, at: number): ToolCall => {
    const isKnown = places[at]?.name === call.name
    const keys = {
      position: at + 1,
      turn: isKnown ? places[at]?.turn : undefined,
      step: isKnown ? steps[at] : undefined,
    }
    for (const [key, value] of Object.entries(keys)) if (value) Object.defineProperty(call, key, { value })
    return call
  }
  // Each turn's trace begins with that of the turn before.
  const done: [given: ToolCall, placed: ToolCall][] = []
  return (calls) =>
    calls.map((call, at) => (done[at]?.[0] === call ? done[at] : (done[at] = [call, place(call, at)]))[1])
}
