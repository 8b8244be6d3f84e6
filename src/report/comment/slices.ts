import { ALL } from '../../domain/case.ts'
import type { SliceRow } from '../../domain/decision.ts'
import { plural } from '../../domain/text.ts'
import { type Digest, exampleOf } from '../digest.ts'
import { difference, name, names, percent, rate } from '../words/figures.ts'
import { checkCounts, detectableDrop, passK, recheckSentence, sliceName, sliceStatus } from '../words/rates.ts'
import { type Detail, someBullets, someRows } from './detail.ts'
import { evidence, outcomeMarks } from './evidence.ts'
import { fold, paragraphs, prose, section } from './markdown.ts'

export function slicesSection(digest: Digest, detail: Detail): string {
  const recheck = digest.result.recheck ?? []
  return section('Slices', [
    movedTable(digest.moved, [prose(digest.base), 'this change'], detail, sliceStatus),
    ...examples(digest, detail),
    recheck.length > 0 ? '**Recheck**, with fresh runs of both commits:' : '',
    someBullets(recheck, detail.rows, (row) => prose(recheckSentence(row))),
  ])
}

export function movedTable(
  rows: readonly SliceRow[],
  [before, after]: [string, string],
  detail: Detail,
  statusOf: (row: SliceRow) => string,
): string {
  const header = ['slice', `${before}:`, `${after}:`, 'difference (95% interval):', '']
  return someRows(rows, detail.rows, header, (row) => [
    ...comparison(row),
    `${mark(row)} ${prose(statusOf(row)).replace(', mostly', ',<br>mostly')}`,
  ])
}

export function stillFold(digest: Digest, detail: Detail): string {
  const rows = digest.still.filter((row) => row.runs > 0)
  const steady = rows.filter((row) => row.status === 'steady').length
  if (steady === 0) {
    const rates = someRows(rows, detail.rows * 2, ['slice', 'cases:', 'pass rate:', '95% interval:'], (row) => [
      prose(sliceName(row)),
      String(row.cases),
      rate(row),
      row.interval?.map(percent).join(' to ') ?? '',
    ])
    return fold(`The pass rates of ${plural(rows.length, 'slice')}`, [rates, rates && prose(passK(digest.result))])
  }
  const header = [
    'slice',
    `${prose(digest.base)}:`,
    'this change:',
    'difference (95% interval):',
    'smallest detectable drop:',
  ]
  return fold(
    `${plural(steady, 'slice')} with no regression detected, and the smallest drop that ${steady === 1 ? 'it' : 'each'} could show`,
    [
      someRows(rows, detail.rows * 2, header, (row) => [...comparison(row), detectableDrop(row)]),
      prose(passK(digest.result)),
    ],
  )
}

function comparison(row: SliceRow): string[] {
  return [
    prose(sliceName(row)),
    row.baseline ? rate(row.baseline) : '',
    rate(row),
    row.difference ? difference(row.difference) : '',
  ]
}

function mark({ status, blocks }: SliceRow): string {
  if (blocks) return '❌'
  return status === 'improved' ? '📈' : '⚠️'
}

/** One failure for each regressed slice. Slices that overlap often share their worst case, which is shown once. */
function examples(digest: Digest, detail: Detail): string[] {
  const seen = new Set<string>()
  const blocks: string[] = []
  for (const row of digest.moved.filter(({ status }) => status === 'regressed')) {
    const check = exampleOf(digest, row)
    const worst = row.worst_cases ?? []
    if (!check || seen.has(check.row.id) || blocks.length >= detail.examples) continue
    for (const id of worst) seen.add(id)
    const others = worst.filter((id) => id !== check.row.id)
    const what = prose(`${name(check.property)} in ${name(check.row.id)} ${checkCounts(digest, check)}`)
    const block = paragraphs([
      `**Why ${row.slice === ALL ? 'the rate' : prose(name(row.slice))} fell:** ${what} ${outcomeMarks(check.counts.outcomes)}`,
      evidence(digest, check, detail, [others.length > 0 ? `**Also fell:** ${prose(names(others, 4))}` : '']),
    ])
    blocks.push(block)
  }
  const [first = '', ...rest] = blocks
  return [first, fold(plural(rest.length, 'more example'), rest)]
}
