import { canonicalJson, isObject, type Json } from '../../domain/json.ts'
import { clip, plural } from '../../domain/text.ts'

const MOST_SHOWN = 5
const SHOWN_CHARACTERS = 240
const LEAD_CHARACTERS = 60

interface Difference {
  path: string
  recorded?: Json
  now?: Json
}

function differences(recorded: Json | undefined, now: Json | undefined, path: string): Difference[] {
  if (Array.isArray(recorded) && Array.isArray(now)) {
    const indexes = Array.from({ length: Math.max(recorded.length, now.length) }, (_, index) => index)
    return indexes.flatMap((index) => differences(recorded[index], now[index], `${path}[${index}]`))
  }
  if (isObject(recorded) && isObject(now)) {
    const [before, after] = [new Map(Object.entries(recorded)), new Map(Object.entries(now))]
    const keys = new Set([...before.keys(), ...after.keys()])
    return [...keys].flatMap((key) => differences(before.get(key), after.get(key), path ? `${path}.${key}` : key))
  }
  return recorded === now ? [] : [{ path, recorded, now }]
}

/** How a request differs from the recorded one that is most like it, or `undefined` if there is none. */
export function differenceFromNearest(candidates: Json[], now: Json): string | undefined {
  const [nearest] = candidates.map((recorded) => differences(recorded, now, '')).toSorted((a, b) => a.length - b.length)
  if (!nearest) return undefined
  const more = nearest.length > MOST_SHOWN ? [`and ${plural(nearest.length - MOST_SHOWN, 'more difference')}`] : []
  return [...nearest.slice(0, MOST_SHOWN).map(shown), ...more].join('\n')
}

/** Two long texts are shown from just before the place where they part. */
function shown({ path, recorded, now }: Difference): string {
  const [before = '', after = ''] = [recorded, now].map((value) =>
    value === undefined ? '(absent)' : canonicalJson(value),
  )
  let same = 0
  while (same < before.length && before[same] === after[same]) same++
  const from = Math.max(0, same - LEAD_CHARACTERS)
  const part = (text: string): string => (from > 0 ? '…' : '') + clip(text.slice(from), SHOWN_CHARACTERS)
  return `${path}\n- recorded: ${part(before)}\n+ now:      ${part(after)}`
}
