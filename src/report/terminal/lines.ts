import type picocolors from 'picocolors'
import { clip, formatCount } from '../../domain/text.ts'
import { inert } from '../inert.ts'

export type Colors = ReturnType<typeof picocolors.createColors>

export function some<Item>(items: readonly Item[], most: number, render: (item: Item) => string[]): string[] {
  return [...items.slice(0, most).flatMap(render), ...more(items.length - most)]
}

export function more(count: number): string[] {
  return count > 0 ? [`… and ${formatCount(count)} more`] : []
}

export function line(text: string): string {
  return inert(
    clip(text, 600)
      .replaceAll(/[\s\u0085]+/g, ' ')
      .trim(),
  )
}

export function indent(text: string): string {
  return `  ${text}`
}

/** A table's cells, padded. The first column is set to the left, and the figures to the right. */
export function padded(rows: readonly (readonly string[])[]): string[][] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((widest, row) => Math.max(widest, row[column]!.length), 0),
  )
  const pad = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[0]!) : cell.padStart(widths[column]!)
  return rows.map((row) => row.map(pad))
}

export function columns(rows: readonly (readonly string[])[]): string {
  return padded(rows)
    .map((row) => row.join('  ').trimEnd())
    .join('\n')
}
