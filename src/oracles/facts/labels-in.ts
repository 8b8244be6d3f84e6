import { isObject, type Json } from '../../domain/json.ts'
import { structureIn } from '../../facts/facts-in.ts'
import { comparableFacts } from '../../facts/same-facts.ts'
import { openingAnswer } from '../../facts/stance.ts'
import { isProse } from '../text/label.ts'

/** A value that no fact shows, and where it stands. The items of a list share their place. */
export type Label = [place: string, kind: 'label' | 'answer', text: string]

/** The decisions in an output: each `true` and `false`, each short text without a fact, and an opening yes or no. */
export function labelsIn(value: Json, place = 'output'): Label[] {
  if (typeof value === 'boolean') return [[place, 'label', String(value)]]
  if (Array.isArray(value)) return value.flatMap((item) => labelsIn(item, place))
  if (isObject(value)) return Object.entries(value).flatMap(([key, item]) => labelsIn(item, `${place}.${key}`))
  if (typeof value !== 'string') return []
  const structure = structureIn(value)
  if (structure !== undefined) return labelsIn(structure, place)
  const answer = openingAnswer(value)
  const labels: Label[] = answer ? [[place, 'answer', answer]] : []
  return isProse(value) || comparableFacts(value).length > 0 ? labels : [...labels, [place, 'label', value]]
}
