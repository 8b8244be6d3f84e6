import { ALL, type Case } from '../../domain/case.ts'
import { hashOf } from '../../domain/hash.ts'
import { isObject, type Json } from '../../domain/json.ts'
import type { Property } from '../../domain/property.ts'
import { code, plural } from '../../domain/text.ts'
import type { Entry } from '../../files/entry.ts'
import { defaultTurn } from '../../oracles/default-turn.ts'
import { oracleNamed } from '../../oracles/list.ts'
import type { Loading } from './loading.ts'
import type { Declared } from './read-property.ts'

/** The suite's properties for these slices, each replaced by the case's own of its id, and then the case's others. */
export function applicable(suite: Declared[], own: Declared[], slices: string[]): Declared[] {
  const applies = ({ slices: only, exceptSlices }: Declared): boolean => {
    const isIn = (slice: string): boolean => slice === ALL || slices.includes(slice)
    return (!only || only.some(isIn)) && !exceptSlices?.some(isIn)
  }
  const inherited = suite.filter(applies)
  if (own.length === 0) return inherited
  const mine = own.filter(applies)
  const replaced = inherited.map((declared) => mine.find(({ id }) => id === declared.id) ?? declared)
  return [...new Set([...replaced, ...mine])]
}

type Subject = Pick<Case, 'id' | 'input' | 'expected' | 'environment' | 'turns'>

/** Checks the properties against one case's data, and gives their hashes and the files that they read for it. */
export function bindProperties(
  properties: Declared[],
  subject: Subject,
  entry: Entry,
  { diagnostics }: Loading,
): { hashes: Case['property_hashes']; files: string[] } {
  const files: string[] = []
  const hashes: Case['property_hashes'] = {}
  for (const { sound } of properties) {
    if (!sound) continue
    const { property, inspection } = sound
    const { issues, reads, files: named = [] } = inspection.forCase(subject)
    if (property.files.length + named.length > 0) files.push(...property.files, ...named)
    for (const { message, remedy } of issues) {
      diagnostics.add(entry.placeOf(['expected']), `For the property ${code(property.id)}: ${message}`, remedy)
    }
    if (typeof property.turn === 'number' && subject.turns && property.turn > subject.turns.length) {
      const turns = plural(subject.turns.length, 'turn')
      const message = `The property ${code(property.id)} is about turn ${property.turn}, and this case has ${turns}.`
      diagnostics.add(
        entry.placeOf(['turns']),
        message,
        'Add turns, or keep the property from this case with `slices`.',
      )
    }
    hashes[property.id] = hashFor(property, reads, subject)
  }
  return { hashes, files }
}

/** Most properties read nothing of `expected` and name no turn, and so have one hash for all cases. */
function hashFor(property: Property, reads: Json, subject: Subject): string {
  const { hash = '', turn } = property
  const readsNothing = reads === null || (isObject(reads) && Object.keys(reads).length === 0)
  const ofExpected = readsNothing ? hash : hashOf([hash, reads])
  const isDefaultTurn = turn === undefined || turn === defaultTurn(oracleNamed(property.oracle)!, subject)
  return isDefaultTurn ? ofExpected : hashOf({ hash: ofExpected, turn })
}
