import { formatCount, plural } from '../../domain/text.ts'
import type { Digest } from '../digest.ts'
import { name, percent, rate } from '../words/figures.ts'
import { invariantCells } from '../words/violations.ts'
import { type Detail, someRows } from './detail.ts'
import { fold, prose } from './markdown.ts'

export function invariantsFold({ result }: Digest, detail: Detail): string {
  const held = result.properties.filter(
    (row) => row.severity === 'blocking' && row.enforced && row.failed === 0 && row.runs > 0,
  )
  const chances = held.some((row) => row.false_block_chance !== undefined)
  const header = ['invariant', 'violations:', 'true rate at most (95% bound):']
  if (chances) header.push('would block an unchanged pull request:')
  return fold(`${plural(held.length, 'invariant')} with no violation seen, and the rate that this rules out`, [
    someRows(held, detail.rows, header, (row) => [
      ...invariantCells(row).map((text) => prose(text)),
      ...(chances ? [percent(row.false_block_chance ?? 0)] : []),
    ]),
  ])
}

export function unenforcedFold({ result }: Digest, detail: Detail): string {
  const rows = result.properties.filter((row) => !row.enforced)
  return fold(`${plural(rows.length, 'property', 'properties')} reported and not enforced`, [
    someRows(rows, detail.rows, ['property', 'failed:', 'not checked:'], (row) => [
      prose(name(row.id)),
      rate({ passed: row.failed, runs: row.runs }),
      formatCount(row.errors),
    ]),
  ])
}
