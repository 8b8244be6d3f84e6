import path from 'node:path'
import { formatProblem, type Problem } from '../../domain/problem.ts'
import { relativePath } from '../../domain/relative-path.ts'
import type { Result } from '../../domain/result.ts'
import { clip, formatCount, plural } from '../../domain/text.ts'
import { type Digest, digestOf, floorExampleOf } from '../digest.ts'
import { isStanding, otherWarnings } from '../words/caveats.ts'
import { cost, duration, percent, series } from '../words/figures.ts'
import { caseIds } from '../words/headline.ts'
import { poolSentences } from '../words/pool.ts'
import { floorCells, floorSentence } from '../words/rates.ts'
import { selectionCells } from '../words/selection.ts'
import { invariantCells } from '../words/violations.ts'
import {
  beforeAfterFold,
  casesSection,
  checkBlock,
  improvedFold,
  newFailuresSection,
  newlyFailingFold,
  reshuffleSection,
  unjudgedFold,
} from './cases.ts'
import {
  causeSection,
  environmentFold,
  metricsSection,
  promptsSection,
  shiftsSection,
  suiteChangesFold,
  weakeningSection,
} from './changes.ts'
import { type Detail, DETAIL_STEPS, someBullets, someRows, SUMMARY_DETAIL } from './detail.ts'
import { errorsSection, notesFold, warningsFold } from './errors.ts'
import { fence, fold, paragraphs, prose, section } from './markdown.ts'
import { opening } from './opening.ts'
import { invariantsFold, unenforcedFold } from './properties.ts'
import { movedTable, slicesSection, stillFold } from './slices.ts'
import { attemptsSection, violationsSection } from './violations.ts'

/** GitHub refuses 65,536 characters. The rest is left for the marker. */
const COMMENT_CHARS = 60_000
/** GitHub drops a summary of over 1 MiB, and a UTF-16 unit takes at most three bytes. */
const SUMMARY_CHARS = 300_000
const MOST_PROBLEMS = 25
const PROBLEM_CHARS = 600

type Part = (digest: Digest, detail: Detail) => string

const FINDINGS: Part[] = [
  reshuffleSection,
  slicesSection,
  casesSection,
  metricsSection,
  floorsSection,
  floorExamples,
  newFailuresSection,
]
const CHANGES: Part[] = [promptsSection, weakeningSection, poolSection, shiftsSection]
const FOLDS: Part[] = [
  newlyFailingFold,
  improvedFold,
  unjudgedFold,
  stillFold,
  invariantsFold,
  floorsFold,
  unenforcedFold,
  beforeAfterFold,
  environmentFold,
  suiteChangesFold,
  selectionFold,
  notesFold,
]

/** The pull request's comment, without the marker by which it is found again. */
export function renderComment(result: Result): string {
  return fit(digestOf(result), DETAIL_STEPS, COMMENT_CHARS)
}

/** The job's summary: the comment, with room for more. */
export function renderSummary(result: Result): string {
  return fit(digestOf(result), [SUMMARY_DETAIL, ...DETAIL_STEPS], SUMMARY_CHARS)
}

/** The comment for a suite that cannot be used. Files are named from `root`. */
export function renderProblems(problems: readonly Problem[], root: string): string {
  const showFile = (file: string): string => relativePath(root, path.resolve(root, file))
  const shown = problems.slice(0, MOST_PROBLEMS).map((problem) => clip(formatProblem(problem, showFile), PROBLEM_CHARS))
  const rest = problems.length - shown.length
  return `${paragraphs([
    `### ❌ Nothing ran: ${plural(problems.length, 'problem')} to fix first\n**To do:** Fix what is listed here. \`passband validate\` checks a suite without running it.`,
    fence(shown.join('\n\n')),
    rest > 0 ? `… and ${plural(rest, 'more problem')}, in the job's log.` : '',
  ])}\n`
}

/** Whole parts are rendered again with less detail, so nothing is ever cut through a fence or a table. */
function fit(digest: Digest, steps: readonly Detail[], maxChars: number): string {
  const head = opening(digest)
  for (const detail of steps) {
    const text = `${paragraphs([head, body(digest, detail), shortened(detail.dropped)])}\n`
    if (text.length <= maxChars) return text
  }
  return `${paragraphs([head, shortened('everything but the verdict')])}\n`
}

function body(digest: Digest, detail: Detail): string {
  const render = (parts: Part[]): string[] => parts.map((part) => part(digest, detail)).filter(Boolean)
  const middle = digest.result.verdict === 'error' ? [errorsSection, ...FINDINGS] : [...FINDINGS, errorsSection]
  const open = render([causeSection, violationsSection, attemptsSection, ...middle, ...CHANGES])
  const folds = render([warningsFold, ...FOLDS])
  if (open.length > 0) return paragraphs([...open, '---', ...folds])
  return folds.length > 1 ? fold(detailsTitle(digest), folds) : paragraphs(folds)
}

/** The one fold of a clean comment names what a reader might otherwise never open it for. */
function detailsTitle(digest: Digest): string {
  const warnings = otherWarnings(digest.result).filter((notice) => !isStanding(notice)).length
  const inside = [
    warnings > 0 && `⚠️ ${plural(warnings, 'warning')}`,
    digest.newlyFailing.length > 0 && `${plural(caseIds(digest.newlyFailing).length, 'case')} newly failing`,
    digest.improvedCases.length > 0 && `${plural(caseIds(digest.improvedCases).length, 'case')} improved`,
    digest.result.environment_changes.length > 0 && 'changes in the environment',
  ].filter((part) => part !== false)
  return inside.length > 0 ? `Details, including ${series(inside)}` : 'Details'
}

function shortened(dropped: string | undefined): string {
  return dropped
    ? `<sub>Left out to fit GitHub's size limit: ${dropped}. See <code>report.html</code> for them.</sub>`
    : ''
}

function floorsSection({ missedFloors }: Digest, detail: Detail): string {
  return section('Floors missed', [someBullets(missedFloors, detail.rows, (floor) => prose(floorSentence(floor)))])
}

function floorExamples(digest: Digest, detail: Detail): string {
  const checks = digest.missedFloors.slice(0, detail.examples).flatMap((floor) => floorExampleOf(digest, floor) ?? [])
  return fold(
    'What failed there',
    [...new Set(checks)].map((check) => checkBlock(digest, check, detail)),
  )
}

function floorsFold({ result }: Digest, detail: Detail): string {
  const met = result.floors.filter((floor) => !floor.missed).toSorted((a, b) => (b.chance ?? 0) - (a.chance ?? 0))
  return fold(
    `${plural(met.length, 'floor')} met, and how often chance alone would miss ${met.length === 1 ? 'it' : 'each'}`,
    [
      someRows(met, detail.rows, ['', 'floor:', 'measured:', 'missed by chance:'], (floor) =>
        floorCells(floor).map((text) => prose(text)),
      ),
    ],
  )
}

function poolSection({ result }: Digest, detail: Detail): string {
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

function selectionFold({ result }: Digest, detail: Detail): string {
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
