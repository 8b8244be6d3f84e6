import { type Fact, isMoment, type Quantity } from '../fact.ts'
import type { PlacedFact } from '../facts-in.ts'
import { Shelves } from './shelves.ts'
import { comesTo } from './working.ts'

/** Between two cells of a row, in plain text or Markdown, there is no word and no list's comma. */
const BETWEEN_CELLS = /^[\s|$€£()]{1,24}$/

/** A cell's size, and those of the cells on either side of it. */
export interface Cell {
  size: number
  beside: number[]
}

/** Finds the cell of a table that a reply states. "Up 3.5%" is held against the next column, which it need not quote. */
export function cellFinder(given: readonly PlacedFact[]): (stated: Quantity) => Cell | undefined {
  const cells = new Shelves<Cell>()
  for (const [at, { fact, within }] of given.entries()) {
    if (!isFigure(fact)) continue
    const beside = [given[at - 1], given[at + 1]].flatMap((other) => {
      if (other?.within !== within || !isFigure(other.fact)) return []
      const between = within.slice(Math.min(fact.end, other.fact.end), Math.max(fact.start, other.fact.start))
      return BETWEEN_CELLS.test(between) ? Math.abs(other.fact.value) : []
    })
    // A heading such as "in millions" multiplies the whole row.
    const scales = (fact.alternatives ?? []).flatMap((one) => (isMoment(one) ? [] : (one.scale ?? [])))
    for (const scale of beside.length > 0 ? new Set([1, ...scales]) : []) {
      const size = Math.abs(fact.value) * scale
      cells.add('cell', size, { size, beside: beside.map((value) => value * scale) })
    }
  }
  return (stated) => {
    const cell = cells.nearest('cell', Math.abs(stated.value))?.item
    return cell && comesTo(stated, cell.size) ? cell : undefined
  }
}

function isFigure(fact: Fact): fact is Quantity {
  return (fact.kind === 'number' || fact.kind === 'money') && !fact.aside && !fact.digits
}
