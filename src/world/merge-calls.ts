import { canonicalJson, isObject, type Json } from '../domain/json.ts'
import type { ToolCall } from '../domain/reply.ts'

/** A call with its place in time. */
export interface TimedCall {
  at: number
  call: ToolCall
}

type Likeness = (a: ToolCall, b: ToolCall) => boolean

/** MCP clients put the server's name before a tool's. */
const sameTool: Likeness = (a, b) =>
  a.name === b.name || a.name.endsWith(`__${b.name}`) || b.name.endsWith(`__${a.name}`)

const sameArguments: Likeness = (a, b) => sameTool(a, b) && canonicalJson(a.arguments) === canonicalJson(b.arguments)

/** An application may add arguments of its own, such as the customer's id, or leave some out of its report. */
const agreeingArguments: Likeness = (a, b) =>
  sameTool(a, b) && (hasArguments(a.arguments, b.arguments) || hasArguments(b.arguments, a.arguments))

/** Whether `actual` has all that `wanted` has, at any depth. */
export function hasArguments(actual: Json | undefined, wanted: Json): boolean {
  if (!isObject(wanted) || !isObject(actual))
    return actual !== undefined && canonicalJson(actual) === canonicalJson(wanted)
  return Object.entries(wanted).every(([key, value]) => Object.hasOwn(actual, key) && hasArguments(actual[key], value))
}

/** For each of `others`, the index of the known call that it is, if any. Closer likenesses choose first. */
function pair(
  known: ToolCall[],
  others: ToolCall[],
  likenesses: Likeness[],
  possible: (knownIndex: number, otherIndex: number) => boolean = () => true,
): (number | undefined)[] {
  const twins: (number | undefined)[] = others.map(() => undefined)
  const free = new Map(known.entries())
  for (const alike of likenesses) {
    for (const [otherIndex, other] of others.entries()) {
      if (twins[otherIndex] !== undefined) continue
      for (const [index, call] of free) {
        if (!alike(call, other) || !possible(index, otherIndex)) continue
        twins[otherIndex] = index
        free.delete(index)
        break
      }
    }
  }
  return twins
}

/** The simulated calls, and those that the model asked for and that were not simulated, in the order of time. */
export function withAskedCalls(simulated: TimedCall[], asked: TimedCall[]): ToolCall[] {
  if (asked.length === 0) return simulated.map(({ call }) => call)
  const madeAfter = (index: number, askedIndex: number): boolean => {
    const askedAt = asked[askedIndex]?.at ?? 0
    const madeAt = simulated[index]?.at ?? 0
    // Once the model has asked for that tool again, a call answers the later request.
    const superseded = asked.some(
      ({ at, call }) =>
        at > askedAt && at < madeAt && simulated[index] !== undefined && sameArguments(call, simulated[index].call),
    )
    return madeAt > askedAt && !superseded
  }
  const callsOf = (timed: TimedCall[]): ToolCall[] => timed.map(({ call }) => call)
  const twins = pair(callsOf(simulated), callsOf(asked), [sameArguments, agreeingArguments, sameTool], madeAfter)

  const timeline = [...simulated]
  let latest = { askedAt: -1, madeAt: -1 }
  for (const [index, { at, call }] of asked.entries()) {
    if (latest.askedAt !== at) latest = { askedAt: at, madeAt: at }
    const twin = simulated[twins[index] ?? -1]
    // The application's own tool ran after the simulated ones that the model listed before it.
    if (twin) latest.madeAt = Math.max(latest.madeAt, twin.at)
    else timeline.push({ at: latest.madeAt, call })
  }
  return callsOf(timeline.toSorted((a, b) => a.at - b.at))
}

/**
 * The calls that the world knows of, and the others that the reply reports, each where the reply has it. A simulated
 * call keeps the world's account of it. For one that the gateway saw, the reply's account is the better.
 */
export function withReportedCalls(known: ToolCall[], reported: ToolCall[], simulated: Set<ToolCall>): ToolCall[] {
  if (known.length === 0) return reported
  const twins = pair(known, reported, [sameArguments, agreeingArguments])
  const places = known.map((call) => ({ before: [] as ToolCall[], call }))
  let unplaced: ToolCall[] = []
  for (const [index, call] of reported.entries()) {
    const place = places[twins[index] ?? -1]
    if (!place) {
      unplaced.push(call)
      continue
    }
    place.before = unplaced
    unplaced = []
    if (!simulated.has(place.call)) place.call = 'error' in call ? call : { ...place.call, ...call }
  }
  return [...places.flatMap(({ before, call }) => [...before, call]), ...unplaced]
}
