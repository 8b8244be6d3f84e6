import type { Violation } from '../../domain/decision.ts'
import { plural } from '../../domain/text.ts'
import { checkOf, type Digest, hasBase, type ViolationGroup } from '../digest.ts'
import { name } from '../words/figures.ts'
import { environmentChange, evidenceOf, failedRuns, howOften, groupTotals, standing } from '../words/violations.ts'
import { waiverFor } from '../words/waiver.ts'
import { type Detail, someBullets, someRows } from './detail.ts'
import { evidence, outcomeMarks } from './evidence.ts'
import { fence, fold, paragraphs, prose, section } from './markdown.ts'

const MOST_CHANGES = 4

export function violationsSection(digest: Digest, detail: Detail): string {
  const blocking = digest.groups.filter((group) => group.blocks)
  const excused = digest.groups.filter((group) => !group.blocks)
  const count = excused.reduce((sum, group) => sum + group.violations.length, 0)
  return section('Invariant violations', [
    groupList(digest, blocking, detail),
    fold(`⚠️ ${plural(count, 'known violation')} that ${count === 1 ? 'does' : 'do'} not block`, [
      groupList(digest, excused, { ...detail, examples: 1 }),
    ]),
  ])
}

/** Running a job again until it is green must not hide what the earlier attempts found. */
export function attemptsSection({ result }: Digest, detail: Detail): string {
  const earlier = result.earlier_violations ?? []
  if (earlier.length === 0) return ''
  return section('Earlier attempts at this commit', [
    'The code has not changed since, so these faults are still in it.',
    someBullets(earlier, detail.rows, (row) =>
      prose(`Attempt ${row.attempt}: ${name(row.property)} in ${name(row.case_id)} ${failedRuns(row)}`),
    ),
  ])
}

function groupList(digest: Digest, groups: readonly ViolationGroup[], detail: Detail): string {
  return paragraphs([
    ...groups.slice(0, detail.groups).map((group) => groupBlock(digest, group, detail)),
    someBullets(groups.slice(detail.groups), detail.rows, (group) => groupLine(digest, group)),
  ])
}

function groupLine(digest: Digest, group: ViolationGroup): string {
  return `**${prose(name(group.property))}** ${prose(groupTotals(digest, group))}`
}

function groupBlock(digest: Digest, group: ViolationGroup, detail: Detail): string {
  const [first, ...others] = group.violations
  const waiver = waiverFor(digest.result, group)
  const shown = others.slice(0, detail.examples - 1)
  const lead =
    others.length === 0 ? `**${prose(name(group.property))}** in ` : `${groupLine(digest, group)}<br>For example `
  return paragraphs([
    lead + violationBlock(digest, first, detail),
    fold(`The same violation in ${plural(others.length, 'more case')}`, [
      ...shown.map((violation) => violationBlock(digest, violation, detail)),
      violationRows(digest, others.slice(shown.length), detail),
    ]),
    waiver && fold('Not caused by this change? Paste this waiver into the suite file', [fence(waiver, 'yaml')]),
  ])
}

function violationBlock(digest: Digest, violation: Violation, detail: Detail): string {
  const check = checkOf(digest, violation.case_id, violation.property)
  const marks = check && check.counts.outcomes.length > 1 ? ` ${outcomeMarks(check.counts.outcomes)}` : ''
  const what = prose(`${name(violation.case_id)}: ${howOften(digest, violation)}`)
  const changes = violation.environment_changes ?? []
  const more = changes.length > MOST_CHANGES ? `, and ${changes.length - MOST_CHANGES} more` : ''
  const changed = prose(changes.slice(0, MOST_CHANGES).map(environmentChange).join(', ') + more)
  const notes = [
    changed && `**Environment changed:** ${changed}`,
    check?.row.retries ? `**Retries:** ${check.row.retries}` : '',
  ]
  return paragraphs([
    `${what}${marks} · ${prose(standing(digest, violation))}`,
    check ? evidence(digest, check, detail, notes) : '',
  ])
}

function violationRows(digest: Digest, violations: readonly Violation[], detail: Detail): string {
  return someRows(violations, detail.rows, ['case', 'failed:', '', 'found'], (violation) => {
    const finding = checkOf(digest, violation.case_id, violation.property)?.counts.finding
    return [
      prose(name(violation.case_id)),
      `${violation.failed}/${violation.runs}`,
      hasBase(digest.result) ? violation.status : '',
      finding ? prose(evidenceOf(finding), 160) : '',
    ]
  })
}
