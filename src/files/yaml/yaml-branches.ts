import { type Event, EVENT_ID, getScalarValue, SCALAR_STYLE } from 'js-yaml'
import type { Branch, Branches } from '../outline.ts'

/** The root of each document. Nodes are numbered by their first event. */
export function documentRoots(events: Event[]): Branch[] {
  const roots: Branch[] = []
  for (let at = 0; at < events.length; at = after(events, at)) {
    roots.push({ node: at + 1, offset: offsetOf(events[at + 1]) ?? 0 })
  }
  return roots
}

/** The keys or items of a node. An alias has none, so a problem in what it copies is shown where it is used. */
export function yamlBranches(text: string, events: Event[], node: number): Branches {
  const branches: Branches = new Map()
  const parent = events[node]
  if (parent?.type !== EVENT_ID.MAPPING && parent?.type !== EVENT_ID.SEQUENCE) return branches

  for (let at = node + 1; events[at]!.type !== EVENT_ID.POP; at = after(events, at)) {
    const first = events[at]!
    const offset = offsetOf(first) ?? parent.start
    if (parent.type === EVENT_ID.SEQUENCE) {
      branches.set(branches.size, { offset, node: at })
      continue
    }
    at = after(events, at)
    if (first.type === EVENT_ID.SCALAR) branches.set(getScalarValue(text, first), { offset, node: at })
  }
  return branches
}

/** The first event after a node. */
function after(events: Event[], node: number): number {
  let at = node
  let depth = 0
  do {
    const { type } = events[at++]!
    if (type === EVENT_ID.POP) depth--
    else if (type !== EVENT_ID.SCALAR && type !== EVENT_ID.ALIAS) depth++
  } while (depth > 0)
  return at
}

function offsetOf(event: Event | undefined): number | undefined {
  switch (event?.type) {
    case EVENT_ID.MAPPING:
    case EVENT_ID.SEQUENCE:
      return event.start
    case EVENT_ID.ALIAS:
      return event.anchorStart - 1
    case EVENT_ID.SCALAR: {
      const quoted = event.style === SCALAR_STYLE.SINGLE_QUOTED || event.style === SCALAR_STYLE.DOUBLE_QUOTED
      return event.valueStart < 0 ? undefined : event.valueStart - Number(quoted)
    }
    default:
      return undefined
  }
}
