import { formatCount, plural } from '../../domain/text.ts'
import type { Digest } from '../digest.ts'
import { cost, duration, name, percent, rate } from '../words/figures.ts'
import { poolSentences } from '../words/pool.ts'
import { selectionCells } from '../words/selection.ts'
import { shiftSentence } from '../words/shifts.ts'
import { environmentChange, invariantCells } from '../words/violations.ts'
import { type Detail, someBullets, someRows } from './detail.ts'
import { fold, prose, section } from './markdown.ts'
import { movedTable } from './slices.ts'

const OPEN_SHIFTS = 4

export function shiftsSection({ result }: Digest, detail: Detail): string {
  const sentences = result.shifts.map(shiftSentence)
  const rest = sentences.slice(OPEN_SHIFTS)
  return section('Distribution shifts (these do not block)', [
    someBullets(sentences.slice(0, OPEN_SHIFTS), OPEN_SHIFTS, (text) => prose(text)),
    fold(plural(rest.length, 'more shift'), [someBullets(rest, detail.rows, (text) => prose(text))]),
  ])
}

export function weakeningSection({ result }: Digest, detail: Detail): string {
  const weakening = result.suite_changes.filter((change) => change.weakens)
  return section('Changes that weaken the suite', [
    someBullets(weakening, detail.rows, (change) => `⚠️ ${prose(change.message)}`),
  ])
}

export function suiteChangesFold({ result }: Digest, detail: Detail): string {
  const others = result.suite_changes.filter((change) => !change.weakens)
  const noun = others.length < result.suite_changes.length ? 'other change' : 'change'
  return fold(`${plural(others.length, noun)} to the suite`, [
    someBullets(others, detail.rows, (change) => prose(change.message)),
  ])
}

export function poolSection({ result }: Digest, detail: Detail): string {
  const eroded = result.pool?.erosion.filter((row) => row.status === 'regressed') ?? []
  const guards = result.properties
    .filter((row) => row.false_block_chance !== undefined && row.failed > 0)
    .toSorted((a, b) => (b.false_block_chance ?? 0) - (a.false_block_chance ?? 0))
  const header = ['invariant', 'violations:', 'would block an unchanged pull request:']
  return section('The baseline', [
    poolSentences(result)
      .map((sentence) => prose(sentence))
      .join(' '),
    movedTable(eroded, ['anchor', 'now'], detail, () => 'eroded'),
    someRows(guards, detail.rows, header, (row) => [
      ...invariantCells(row)
        .slice(0, 2)
        .map((text) => prose(text)),
      percent(row.false_block_chance ?? 0),
    ]),
  ])
}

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

export function environmentFold({ result }: Digest, detail: Detail): string {
  const changes = result.environment_changes
  return fold(`${plural(changes.length, 'change')} in the environment`, [
    someBullets(changes, detail.rows, (change) => prose(environmentChange(change))),
  ])
}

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
