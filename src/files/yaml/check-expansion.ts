import { type AliasEvent, type Event, EVENT_ID } from 'js-yaml'
import { LIMITS } from '../../domain/limits.ts'
import { UsageError } from '../../domain/problem.ts'
import { code, formatCount } from '../../domain/text.ts'
import { tooDeep } from '../limit-problems.ts'
import type { PlaceAt } from '../text/line-index.ts'
import { bracketAsKey } from './yaml-problem.ts'

/** What a node comes to once its aliases are written out. */
interface Extent {
  nodes: number
  chars: number
  levels: number
  finished: boolean
  /** Only in a mapping. */
  awaitsKey?: boolean
}

/** Refuses YAML whose aliases would make it endless, too large or too deep, or that has a collection for a key, before any value is built. */
export function checkExpansion(text: string, events: Event[], placeAt: PlaceAt): void {
  const anchors = new Map<string, Extent>()
  const open: Extent[] = []
  const copied = { nodes: 0, chars: 0 }

  function addToParent({ nodes, chars, levels }: Extent): void {
    const parent = open.at(-1)
    if (!parent) return
    if (parent.awaitsKey !== undefined) parent.awaitsKey = !parent.awaitsKey
    parent.nodes += nodes
    parent.chars += chars
    parent.levels = Math.max(parent.levels, levels + 1)
  }

  function follow(alias: AliasEvent): void {
    const name = text.slice(alias.anchorStart, alias.anchorEnd)
    const extent = anchors.get(name)
    if (!extent) return
    const refuse = (message: string, remedy: string): never => {
      throw new UsageError({ place: placeAt(alias.anchorStart - 1), message, remedy })
    }
    if (!extent.finished)
      refuse(`The alias ${code(`*${name}`)} is inside its own anchor.`, 'A value cannot hold itself.')
    copied.nodes += extent.nodes
    copied.chars += extent.chars
    const remedy = 'Use fewer aliases, and put what all cases share in the suite file.'
    if (copied.nodes > LIMITS.aliasNodes) {
      refuse(`The aliases expand to more than the limit of ${formatCount(LIMITS.aliasNodes)} nodes.`, remedy)
    }
    if (copied.chars > LIMITS.fileBytes) {
      refuse(`The aliases expand to more than the limit of ${LIMITS.fileBytes / 2 ** 20} MiB of text.`, remedy)
    }
    if (open.length + extent.levels > LIMITS.depth) throw new UsageError(tooDeep(placeAt(alias.anchorStart - 1)))
    addToParent(extent)
  }

  for (const event of events) {
    if (event.type === EVENT_ID.DOCUMENT) anchors.clear()
    else if (event.type === EVENT_ID.ALIAS) follow(event)
    else if (event.type === EVENT_ID.POP) {
      const extent = open.pop()
      if (extent) addToParent(Object.assign(extent, { finished: true }))
    } else {
      const isScalar = event.type === EVENT_ID.SCALAR
      const chars = isScalar ? event.valueEnd - event.valueStart : 0
      const awaitsKey = event.type === EVENT_ID.MAPPING || undefined
      const extent = { nodes: 1, chars, levels: isScalar ? 0 : 1, finished: isScalar, awaitsKey }
      if (event.anchorStart >= 0) anchors.set(text.slice(event.anchorStart, event.anchorEnd), extent)
      if (isScalar) addToParent(extent)
      else if (open.at(-1)?.awaitsKey) throw new UsageError(bracketAsKey(placeAt(event.start)))
      else if (open.push(extent) > LIMITS.depth) throw new UsageError(tooDeep(placeAt(event.start)))
    }
  }
}
