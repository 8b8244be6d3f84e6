import type { Digest } from '../digest.ts'
import { percent } from '../words/figures.ts'
import { poolSentences } from '../words/pool.ts'
import { invariantCells } from '../words/violations.ts'
import { type Detail, someRows } from './detail.ts'
import { prose, section } from './markdown.ts'
import { movedTable } from './slices.ts'

export function poolSection({ result }: Digest, detail: Detail): string {
  const eroded = result.pool?.erosion.filter((row) => row.status === 'regressed') ?? []
  const violated = result.properties
    .filter((row) => row.false_block_chance !== undefined && row.failed > 0)
    .toSorted((a, b) => (b.false_block_chance ?? 0) - (a.false_block_chance ?? 0))
  const header = ['invariant', 'violations:', 'would block an unchanged pull request:']
  return section('The baseline', [
    poolSentences(result)
      .map((sentence) => prose(sentence))
      .join(' '),
    movedTable(eroded, ['anchor', 'now'], detail, () => 'eroded'),
    someRows(violated, detail.rows, header, (row) => [
      ...invariantCells(row)
        .slice(0, 2)
        .map((text) => prose(text)),
      percent(row.false_block_chance ?? 0),
    ]),
  ])
}
