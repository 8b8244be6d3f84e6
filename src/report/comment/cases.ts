import { ALL } from '../../domain/case.ts'
import type { BeforeAfter } from '../../domain/decision.ts'
import type { Sample } from '../../domain/excerpt.ts'
import { plural } from '../../domain/text.ts'
import { type Check, type Digest, uncomparedFailures } from '../digest.ts'
import { variationHint } from '../words/caveats.ts'
import { fraction, name, rate } from '../words/figures.ts'
import { caseIds } from '../words/headline.ts'
import { checkCounts } from '../words/rates.ts'
import { evidenceOf } from '../words/violations.ts'
import { type Detail, someBullets, someRows } from './detail.ts'
import { evidence, outcomeMarks } from './evidence.ts'
import { fold, lines, paragraphs, prose, section, span } from './markdown.ts'

const SAMPLE_CHARS = 400

/** Cases that regressed. They are folded when a regressed slice already tells the story. */
export function casesSection(digest: Digest, detail: Detail): string {
  const { regressedCases } = digest
  const blocks = regressedCases.some(({ counts }) => counts.blocks)
  const body = checkList(digest, regressedCases, detail)
  const blocked = digest.moved.filter((row) => row.blocks).map(({ slice }) => slice)
  const isTold = ({ row, counts }: Check): boolean =>
    counts.blocks
      ? blocked.some((slice) => slice === ALL || row.slices.includes(slice))
      : digest.result.reshuffle !== undefined || blocked.length > 0
  if (regressedCases.every(isTold)) {
    return fold(`${plural(caseIds(regressedCases).length, 'case')} regressed`, body)
  }
  return section(blocks ? 'Regressed cases' : 'Regressed cases (these do not block)', body)
}

/** A change that moves cases both ways: what it lost and what it gained, the furthest first. */
export function reshuffleSection(digest: Digest, detail: Detail): string {
  const { worse = [], better = [] } = digest.result.reshuffle ?? {}
  const list = (title: string, moved: typeof worse): string =>
    someRows(moved, Math.ceil(detail.rows / 2), [title, ...countsHeader(digest).slice(2)], (row) => [
      prose(name(row.case_id)),
      fraction(row.baseline),
      fraction(row),
    ])
  return section('Cases moved both ways', [list('got worse', worse), list('got better', better)])
}

/** What is new has no rate to fall from, so its failures would otherwise hide behind the rates that held. */
export function newFailuresSection(digest: Digest, detail: Detail): string {
  const checks = uncomparedFailures(digest)
  const properties = new Set(checks.map(({ property }) => property))
  const rates = digest.result.slices.filter((row) => row.slice === ALL && !row.baseline && properties.has(row.property))
  return section('New and failing (these do not block)', [
    someBullets(rates, detail.rows, (row) => prose(`${name(row.property)} passed ${rate(row)}.`)),
    ...checkList(digest, checks, detail),
  ])
}

/** New cases and properties that are not enforced enter no comparison, so only a reader can judge their failures. */
export function unjudgedFold(digest: Digest, detail: Detail): string {
  const unenforced = new Set(digest.result.properties.filter((row) => !row.enforced).map((row) => row.id))
  const checks = digest.otherFailures.filter(
    ({ property, counts }) => (counts.status === 'not_compared' && !digest.compared) || unenforced.has(property),
  )
  const cases = plural(caseIds(checks).length, 'case')
  return fold(`${cases} with failures that were not compared, or are not enforced`, checkList(digest, checks, detail))
}

export function newlyFailingFold(digest: Digest, detail: Detail): string {
  const cases = plural(caseIds(digest.newlyFailing).length, 'case')
  return fold(
    `${cases} newly failing, though not often enough to rule out chance`,
    checkList(digest, digest.newlyFailing, detail),
  )
}

export function improvedFold(digest: Digest, detail: Detail): string {
  const cases = plural(caseIds(digest.improvedCases).length, 'case')
  return fold(`📈 ${cases} improved`, [someRows(digest.improvedCases, detail.rows, countsHeader(digest), countCells)])
}

export function beforeAfterFold({ result, base }: Digest, detail: Detail): string {
  if (!detail.runs) return ''
  const pairs = result.before_after
  const cells = (pair: BeforeAfter): string[] => [
    lines([prose(name(pair.case_id)), `differs in ${pair.differs_in}${pair.allowed ? ' (allowed)' : ''}`]),
    sampleCell(pair.before, detail),
    sampleCell(pair.after, detail),
  ]
  return fold('Before and after: sample replies', [
    prose(variationHint(result)),
    someRows(pairs, detail.examples + 1, ['case', prose(base), 'this change'], cells),
  ])
}

function sampleCell({ output, passed, route }: Sample, { chars }: Detail): string {
  const most = Math.min(chars, SAMPLE_CHARS)
  return lines([
    `${passed ? '✅' : '❌'} ${span(output, most)}`,
    route?.length ? `tools: ${span(route.join(' → '), most)}` : '',
  ])
}

/** The worst in full, and the rest as rows. */
function checkList(digest: Digest, checks: readonly Check[], detail: Detail): string[] {
  const [first, ...rest] = checks
  if (!first) return []
  return [
    checkBlock(digest, first, detail),
    someRows(rest, detail.rows, [...countsHeader(digest), 'found'], (check) => [
      ...countCells(check),
      check.counts.finding ? prose(evidenceOf(check.counts.finding), 160) : '',
    ]),
  ]
}

export function checkBlock(digest: Digest, check: Check, detail: Detail): string {
  const what = prose(`in ${name(check.row.id)}: ${checkCounts(digest, check)}`)
  return paragraphs([
    `**${prose(name(check.property))}** ${what} ${outcomeMarks(check.counts.outcomes)}`,
    evidence(digest, check, detail),
  ])
}

function countsHeader({ base }: Digest): string[] {
  return ['case', 'property', `${prose(base)}:`, 'this change:']
}

function countCells({ row, property, counts }: Check): string[] {
  return [
    prose(name(row.id)),
    prose(name(property)),
    counts.baseline ? fraction(counts.baseline) : '',
    `${counts.blocks ? '❌ ' : ''}${fraction(counts)}`,
  ]
}
