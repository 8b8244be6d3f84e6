import type { Span } from '../fact.ts'
import { scanFacts } from '../scan-facts.ts'
import type { Siblings } from './key-meaning.ts'

/** A column's heading, which says what its numbers are as a key does in JSON. */
export interface Column {
  key: string
  siblings: Siblings
}

const SCALED = /\b(?:thousands?|[mb]illions?|mio|bn|000s?|cents)\b|\p{Sc} ?[kmb]\b/iu
const RULE = /^[\s|:-]+$/

/** The columns of the cells of a text's Markdown tables, by where a cell's content starts and ends. */
export function tableColumns(text: string): (cell: Span) => Column | undefined {
  if (!/-:? ?\||\| ?:?-/.test(text)) return () => undefined
  const cells = new Map<string, Column | undefined>()
  let columns: Column[] = []
  let [previous, offset] = ['', 0]
  for (const line of text.split('\n')) {
    if (!line.includes('|')) columns = []
    else if (RULE.test(line) && line.includes('-')) columns = previous.split('|').map(columnOf)
    else {
      let start = offset
      for (const [at, cell] of line.split('|').entries()) {
        const content = /[^\s*](?:.*[^\s*])?/.exec(cell)
        if (content) cells.set(`${start + content.index} ${content[0].length}`, columns[at])
        start += cell.length + 1
      }
    }
    previous = line
    offset += line.length + 1
  }
  return ({ start, end }) => cells.get(`${start} ${end - start}`)
}

/** A currency's sign makes any column one of prices. A heading that scales its column ("$ millions") says too little. */
function columnOf(heading: string): Column {
  if (SCALED.test(heading)) return { key: '', siblings: {} }
  const sign = /[A-Z]{0,2}\p{Sc}/u.exec(heading)?.[0]
  const [money] = sign ? scanFacts(`${sign}1`) : []
  if (money?.kind !== 'money') return { key: heading, siblings: {} }
  return { key: 'price', siblings: { currencies: money.currencies } }
}
