import type { Read, Scan } from '../text/scan.ts'
import { wordList } from '../text/word-list.ts'
import { numberWord } from '../words/number-words.ts'
import { ordinalWord } from '../words/ordinal-words.ts'

export const isOrdinalEnding = wordList('st nd rd th er re ere e eme º ª ro do to te ten')

/** "Third", "twenty-first", "dritten". */
export function readSpeltOrdinal(scan: Scan, at: number): Read<number> | undefined {
  const alone = ordinalWord(scan.word(at))
  if (alone) return { value: alone, next: at + 1 }
  const tens = scan.word(at).endsWith('ty') ? numberWord(scan.word(at), 'en')?.value : undefined
  const unitsAt = scan.skipHyphen(at + 1)
  // "A thirty second delay" is a duration.
  if (!tens || (scan.word(unitsAt) === 'second' && unitsAt === at + 1)) return undefined
  const units = ordinalWord(scan.following(unitsAt))
  return units && units < 10 ? { value: tens + units, next: unitsAt + 1 } : undefined
}
