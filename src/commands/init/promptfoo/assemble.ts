import { canonicalJson, type JsonObject, jsonText } from '../../../domain/json.ts'
import { claimName } from '../slug.ts'
import type { Converted } from './assertions.ts'
import type { DraftCase } from './cases.ts'
import type { Conversion } from './conversion.ts'

interface Assembled {
  target: JsonObject
  /** The suite's lists of properties. */
  lists: JsonObject
  cases: JsonObject[]
}

/** Moves to the suite the first target, and the properties that every case has. */
export function assemble(drafts: DraftCase[], conversion: Conversion): Assembled {
  const targets = targetsOf(drafts, conversion)
  const [target = {}] = targets
  const owned = drafts.map(({ properties }) => new Set(properties.map(canonicalJson)))
  const shared = drafts[0]!.properties.filter((property) => owned.every((own) => own.has(canonicalJson(property))))
  const sharedTexts = new Set(shared.map(canonicalJson))
  const sharedIds = new Set<string>()
  const lists = listsOf(shared, sharedIds)
  const cases = drafts.map(({ keys, properties }, index) => {
    const own = properties.filter((property) => !sharedTexts.has(canonicalJson(property)))
    const hasOwnTarget = canonicalJson(targets[index]) !== canonicalJson(target)
    return { ...keys, ...(hasOwnTarget && { target: targets[index]! }), ...listsOf(own, new Set(sharedIds)) }
  })
  return { target, lists, cases }
}

/** An output that a test gives itself becomes a recorded run. */
function targetsOf(drafts: DraftCase[], conversion: Conversion): JsonObject[] {
  const lines = drafts.flatMap(({ keys, target }) =>
    'output' in target ? [`${jsonText({ case_id: keys.id, output: target.output })}\n`] : [],
  )
  const recorded = lines.length > 0 ? conversion.addFile('outputs', 'jsonl', lines.join('')) : ''
  return drafts.map(({ target }) => ('output' in target ? { recorded } : target))
}

function listsOf(properties: Converted[], ids: Set<string>): JsonObject {
  const lists: Record<string, JsonObject[]> = {}
  for (const { name, forbidden, keys } of properties) {
    const list = (lists[forbidden ? 'forbidden_properties' : 'required_properties'] ??= [])
    list.push({ id: claimName(name, ids), ...keys })
  }
  return lists
}
