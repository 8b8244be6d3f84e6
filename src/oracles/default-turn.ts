import type { Case } from '../domain/case.ts'
import type { Property } from '../domain/property.ts'
import type { Oracle } from './oracle.ts'

/** The turns that a property looks at in a case, unless it names some. */
export function defaultTurn(
  { scope }: Property,
  { wholeRun }: Oracle,
  { turns }: Pick<Case, 'turns'>,
): 'each' | 'last' {
  return turns && scope === 'run' && !wholeRun ? 'each' : 'last'
}
