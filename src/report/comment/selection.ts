import { formatCount, plural } from '../../domain/text.ts'
import type { Digest } from '../digest.ts'
import { cost, duration } from '../words/figures.ts'
import { selectionCells } from '../words/selection.ts'
import { type Detail, someRows } from './detail.ts'
import { fold, prose } from './markdown.ts'

export function selectionFold({ result }: Digest, detail: Detail): string {
  const { spent, projected } = result
  const usage = [
    `${plural(result.runs, 'run')} (projected: ${formatCount(projected.runs)}, at most ${formatCount(projected.max_runs)})`,
    plural(spent.calls, 'call'),
    spent.tokens === null ? 'tokens unknown' : plural(spent.tokens, 'token'),
    cost(spent.cost_usd, spent.known_cost_usd),
    duration(result.duration_ms),
  ]
  return fold('What ran, and why', [
    someRows(result.selection, detail.rows, ['changed path', 'rule', 'selected'], (reason) =>
      selectionCells(reason).map((text) => prose(text)),
    ),
    result.runs > 0 ? usage.join(' · ') : '',
  ])
}
