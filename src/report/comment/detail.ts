import { formatCount } from '../../domain/text.ts'
import { bullets, paragraphs, table } from './markdown.ts'

/** How much a comment shows. */
export interface Detail {
  /** Violated properties that get more than a row. */
  groups: number
  /** Cases of one property, or of one section, that are shown in full. */
  examples: number
  /** The length of a table or a list. */
  rows: number
  /** The length of a quoted text. */
  chars: number
  /** Whether replies, traces and context are shown. */
  runs: boolean
  /** What this step gives up. */
  dropped?: string
}

export const SUMMARY_DETAIL: Detail = { groups: 25, examples: 10, rows: 100, chars: 4000, runs: true }

/** Tried in order, until the text fits. */
export const DETAIL_STEPS: readonly Detail[] = [
  { groups: 10, examples: 4, rows: 20, chars: 1500, runs: true },
  { groups: 10, examples: 2, rows: 15, chars: 600, runs: true, dropped: 'some examples and the ends of long texts' },
  { groups: 8, examples: 1, rows: 10, chars: 300, runs: true, dropped: 'most examples and the ends of long texts' },
  { groups: 8, examples: 1, rows: 8, chars: 300, runs: false, dropped: 'most examples, and all replies and traces' },
  { groups: 2, examples: 1, rows: 3, chars: 120, runs: false, dropped: 'most rows, and all replies and traces' },
]

export function leftOut(count: number): string {
  return count > 0 ? `… and ${formatCount(count)} more, in the full report.` : ''
}

export function someRows<Item>(
  items: readonly Item[],
  most: number,
  header: readonly string[],
  cells: (item: Item) => string[],
): string {
  if (items.length === 0) return ''
  return paragraphs([table(header, items.slice(0, most).map(cells)), leftOut(items.length - most)])
}

export function someBullets<Item>(items: readonly Item[], most: number, line: (item: Item) => string): string {
  return paragraphs([bullets(items.slice(0, most).map(line)), leftOut(items.length - most)])
}
