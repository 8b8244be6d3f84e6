import type { CaseRow } from '../../domain/decision.ts'
import type { Excerpt } from '../../domain/excerpt.ts'
import type { Notice } from '../../domain/notice.ts'
import { formatCount, plural } from '../../domain/text.ts'
import type { Check, Digest } from '../digest.ts'
import { isStanding, otherReasons, otherWarnings } from '../words/caveats.ts'
import { reproduceCommand } from '../words/commands.ts'
import { names } from '../words/figures.ts'
import { uncheckedProperties, uncheckedSentence } from '../words/unchecked.ts'
import { type Detail, leftOut, someBullets } from './detail.ts'
import { fence, fold, lines, paragraphs, prose, quotation, section } from './markdown.ts'
import { runFold } from './run-fold.ts'

interface FaultGroup {
  first: CaseRow
  fault: Excerpt
  cases: string[]
}

/** The causes of the verdict that no row shows, and the runs and checks that ended in error. */
export function errorsSection(digest: Digest, detail: Detail): string {
  const { result } = digest
  const reasons = otherReasons(result)
  const faults = faultGroups(result.cases)
  const shown = faults.slice(0, detail.examples)
  const unchecked = uncheckedProperties(result.cases).filter(
    (check) => !reasons.some((reason) => quotes(reason, check)),
  )
  const share = `${formatCount(result.errors)} of ${plural(result.runs, 'run')} ended in error.`
  return section(result.verdict === 'error' ? 'What went wrong' : 'Errors', [
    notices(
      reasons.map((reason) => withoutShownFault(reason, shown)),
      detail,
    ),
    result.errors > 0 && result.verdict !== 'error' ? share : '',
    ...shown.map((group) => faultBlock(digest, group, detail)),
    leftOut(faults.length - shown.length),
    someBullets(unchecked, detail.rows, (check) => prose(uncheckedSentence(check))),
  ])
}

export function warningsFold({ result }: Digest, detail: Detail): string {
  const warnings = otherWarnings(result).filter((notice) => !isStanding(notice))
  return fold(`⚠️ ${plural(warnings.length, 'warning')}`, [notices(warnings, detail)])
}

export function notesFold({ result }: Digest, detail: Detail): string {
  const notes = otherWarnings(result).filter(isStanding)
  return fold(`${plural(notes.length, 'note')} on this suite`, [notices(notes, detail)])
}

function notices(list: readonly Notice[], detail: Detail): string {
  const blocks = list
    .slice(0, detail.rows)
    .flatMap((notice) => [
      lines([prose(notice.message), notice.remedy ? `**To do:** ${prose(notice.remedy)}` : '']),
      notice.detail ? quotation(notice.detail, detail.chars) : '',
    ])
  return paragraphs([...blocks, leftOut(list.length - detail.rows)])
}

function quotes(notice: Notice, { property, counts: { finding } }: Check): boolean {
  return notice.property === property && finding !== undefined && notice.detail?.startsWith(finding.evidence) === true
}

function withoutShownFault(notice: Notice, shown: readonly FaultGroup[]): Notice {
  const repeated = shown.some(({ fault }) => fault.error && notice.detail?.startsWith(fault.error.message))
  return repeated ? { ...notice, detail: undefined } : notice
}

function faultGroups(rows: readonly CaseRow[]): FaultGroup[] {
  const groups = new Map<string, FaultGroup>()
  for (const row of rows) {
    if (!row.fault?.error) continue
    const group = groups.get(row.fault.error.message) ?? { first: row, fault: row.fault, cases: [] }
    group.cases.push(row.id)
    groups.set(row.fault.error.message, group)
  }
  return [...groups.values()].toSorted((a, b) => b.cases.length - a.cases.length)
}

function faultBlock({ result }: Digest, { first, fault, cases }: FaultGroup, detail: Detail): string {
  return paragraphs([
    prose(`In ${names(cases)}:`),
    quotation(fault.error?.message ?? '', Math.min(detail.chars, 500)),
    runFold({ excerpt: fault }, detail),
    fault.error?.kind === 'unavailable' ? '' : fence(reproduceCommand(result, first.id, fault.run), 'sh'),
  ])
}
