import type { Case } from '../domain/case.ts'
import type { Oracle } from './oracle.ts'

/** The turns that a property looks at in a case, unless it names some. */
export function defaultTurn({ wholeRun }: Oracle, { turns }: Pick<Case, 'turns'>): 'each' | 'last' {
  return turns && !wholeRun ? 'each' : 'last'
}
