import { nearest } from '../domain/nearest.ts'
import { clip, code, listNames } from '../domain/text.ts'

/** The remedy for a name that does not exist: the nearest one that does, or else a list of them. */
export function suggestName(name: string, known: Iterable<string>, kinds: string): string {
  const names = [...known]
  const near = nearest(name, names) ?? nearest(name.replaceAll(/(?<=[a-z])(?=[A-Z])|[\s-]+/g, '_'), names)
  if (near !== undefined) return `Did you mean ${code(near)}?`
  return names.length > 0 ? `The ${kinds} are ${listNames(names, 30)}.` : `Remove it: there are no ${kinds}.`
}

/** "There is no slice `x`", with what to write instead. */
export function unknownName(kind: string, name: string, known: Iterable<string>): { message: string; remedy: string } {
  const kinds = kind.endsWith('y') && !kind.endsWith('ey') ? `${kind.slice(0, -1)}ies` : `${kind}s`
  return { message: `There is no ${kind} ${code(clip(name, 80))}.`, remedy: suggestName(name, known, kinds) }
}
