import type { Json } from '../../domain/json.ts'
import { oncePer } from '../../domain/lazy.ts'
import type { Turn } from '../../domain/run.ts'
import { factsIn, type PlacedFact } from '../../facts/facts-in.ts'
import { scanFacts } from '../../facts/scan-facts.ts'
import { SourceFacts } from '../../facts/support/source-facts.ts'
import type { CheckContext } from '../oracle.ts'

const MOST_REMEMBERED_CHARS = 2_000_000

/** Every run of a case has the same documents, and every turn has the sources of the one before. Each is read once. */
export function rememberedFacts(context: CheckContext): (source: Json) => PlacedFact[] {
  return context.shared('facts of sources', () => {
    const scan = remembering(scanFacts)
    const read = (source: Json): PlacedFact[] => factsIn(source, { asSource: true, scan })
    const ofText = remembering(read)
    const ofObject = oncePer<Json & object, PlacedFact[]>(read)
    return (source: Json): PlacedFact[] => {
      if (typeof source === 'string') return ofText(source)
      return typeof source === 'object' && source !== null ? ofObject(source) : read(source)
    }
  })
}

/** A conversation's turns are checked in order, so each adds only its new sources to those of the turn before. */
export function rememberedSources(
  context: CheckContext,
  firstTurn: Turn | undefined,
): (sources: Json[]) => SourceFacts {
  const ofConversation = context.shared('sources of conversations', () => new WeakMap<Turn, SourceFacts>())
  return (sources) => {
    const known = firstTurn && ofConversation.get(firstTurn)
    // A check that runs out of time must not leave half an update behind.
    if (known) ofConversation.delete(firstTurn)
    const facts = (known?.isWithin(sources) ? known : new SourceFacts(rememberedFacts(context))).add(sources)
    if (firstTurn) ofConversation.set(firstTurn, facts)
    return facts
  }
}

function remembering<Item>(read: (text: string) => Item[]): (text: string) => Item[] {
  const known = new Map<string, Item[]>()
  let chars = 0
  return (text) => {
    let items = known.get(text)
    if (items) return items
    if (chars > MOST_REMEMBERED_CHARS) {
      known.clear()
      chars = 0
    }
    items = read(text)
    known.set(text, items)
    chars += text.length + 20
    return items
  }
}
