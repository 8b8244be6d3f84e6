import type { Finding } from '../../domain/excerpt.ts'
import type { Check, Digest } from '../digest.ts'
import { commandsFor } from '../words/commands.ts'
import { evidenceOf } from '../words/violations.ts'
import type { Detail } from './detail.ts'
import { fence, fold, lines, paragraphs, prose, quotation, span } from './markdown.ts'
import { runFold } from './run-fold.ts'

const MARKS: Record<string, string> = { p: '✅', f: '❌', e: '⚠️', '-': '➖' }
const MOST_MARKS = 20
const VALUE_CHARS = 200
const OPEN_DETAIL_CHARS = 400

/** Each run's outcome, in order. */
export function outcomeMarks(outcomes: string): string {
  const marks = Array.from(outcomes.slice(0, MOST_MARKS), (letter) => MARKS[letter]).join('')
  return outcomes.length > MOST_MARKS ? `${marks}…` : marks
}

/** Why a property failed on a case: what the case is for, what was found, the run, and how to make it again. */
export function evidence(digest: Digest, check: Check, detail: Detail, notes: readonly string[] = []): string {
  const { row, counts } = check
  const { finding } = counts
  const quote = lines([
    row.intent ? `**Intent:** ${prose(row.intent, detail.chars)}` : '',
    finding ? `**Found:** ${prose(evidenceOf(finding), Math.min(detail.chars, 600))}` : '',
    finding ? expectedAndObserved(finding) : '',
    ...notes,
  ])
  return paragraphs([
    quote && `> ${quote}`,
    finding?.detail ? findingDetail(finding.detail, detail) : '',
    finding ? runFold(finding, detail) : '',
    fence(commandsFor(digest.result, check).join('\n'), 'sh'),
  ])
}

function expectedAndObserved({ expected, observed }: Finding): string {
  return [
    expected === undefined ? '' : `**Expected** ${span(expected, VALUE_CHARS)}`,
    observed === undefined ? '' : `**Observed** ${span(observed, VALUE_CHARS)}`,
  ]
    .filter(Boolean)
    .join(' · ')
}

/** A judge's reasoning, or a difference. A short one stays in sight. */
function findingDetail(text: string, detail: Detail): string {
  const quoted = quotation(text, detail.chars)
  const short = text.length <= OPEN_DETAIL_CHARS && text.split('\n').length <= 5
  return short ? quoted : fold('More on this finding', [quoted])
}
