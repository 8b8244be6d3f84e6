import type { EnvironmentChange, PropertyRow, Violation } from '../../domain/decision.ts'
import type { Finding } from '../../domain/excerpt.ts'
import type { PromptChange } from '../../domain/result.ts'
import { formatCount, plural } from '../../domain/text.ts'
import { checkOf, type Digest, hasBase, spansRuns, type ViolationGroup } from '../digest.ts'
import { name, percent } from './figures.ts'

export function failedRuns({ failed, runs }: { failed: number; runs: number }): string {
  return `failed ${formatCount(failed)} of ${plural(runs, 'run')}`
}

export function howOften(digest: Digest, violation: Violation): string {
  const check = checkOf(digest, violation.case_id, violation.property)
  return check && spansRuns(check) ? `failed across its ${plural(check.row.runs, 'run')}` : failedRuns(violation)
}

/** Whether a violation is new, existing or waived, and on what evidence. */
export function standing({ result, base }: Digest, { status, baseline, waiver, blocks }: Violation): string {
  if (status === 'waived') return waiver ? `waived until ${waiver.until}: ${waiver.reason}` : 'waived'
  const share =
    baseline && baseline.runs > 1
      ? `in ${formatCount(baseline.failed || baseline.runs)} of ${formatCount(baseline.runs)} `
      : ''
  const there = `${share}on ${base}`
  if (status === 'existing') {
    const where = baseline?.failed ? `failed ${there}` : `another case violates it on ${base}`
    return `existing: ${where}${blocks ? '' : ', so it only warns'}`
  }
  if (waiver && baseline)
    return `more frequent than its waiver covers, having ${baseline.failed > 0 ? 'failed' : 'held'} ${there}`
  if (!hasBase(result)) return 'found with no baseline'
  if (!baseline || baseline.runs === 0) return `new: not checked on ${base}`
  return baseline.failed > 0 ? `new: more frequent, having failed ${there}` : `new: held ${there}`
}

/** "in 12 cases: failed 14 of 24 runs (10 new, 2 existing)". */
export function groupTotals(digest: Digest, { property, violations }: ViolationGroup): string {
  const { result } = digest
  const first = checkOf(digest, violations[0].case_id, property)
  const failed = violations.reduce((sum, row) => sum + row.failed, 0)
  const runs = violations.reduce((sum, row) => sum + row.runs, 0)
  const statuses = (['new', 'existing', 'waived'] as const).flatMap((status) => {
    const count = violations.filter((row) => row.status === status).length
    return count > 0 && (hasBase(result) || status === 'waived')
      ? [`${count === violations.length && count > 1 ? 'all' : formatCount(count)} ${status}`]
      : []
  })
  const split = statuses.length > 0 ? ` (${statuses.join(', ')})` : ''
  const often = first && spansRuns(first) ? '' : `: ${failedRuns({ failed, runs })}`
  return `in ${plural(violations.length, 'case')}${often}${split}`
}

export function evidenceOf({ evidence, turn }: Finding): string {
  return turn === undefined ? evidence : `In turn ${turn}: ${evidence}`
}

export function environmentChange({ name: setting, baseline, current }: EnvironmentChange): string {
  const shown = (value: string | null): string => (value === null ? 'unset' : name(value))
  return `${name(setting)}: ${shown(baseline)} → ${shown(current)}`
}

/** "0 violations in 96 runs" says little without the rate that so many runs rule out. */
export function invariantCells(row: PropertyRow): [property: string, violations: string, bound: string] {
  const unchecked = row.errors > 0 ? `, ${formatCount(row.errors)} not checked` : ''
  return [
    name(row.id),
    `${formatCount(row.failed)} in ${plural(row.runs, 'run')}${unchecked}`,
    row.upper_bound === undefined ? '' : percent(row.upper_bound),
  ]
}

export function promptChange({ tool, removed, added, cases }: PromptChange): { title: string; diff: string } {
  return {
    title: `${tool === undefined ? 'A system prompt' : `The description of ${name(tool)}`}, in ${plural(cases, 'case')}:`,
    diff: [...removed.map((line) => `- ${line}`), ...added.map((line) => `+ ${line}`)].join('\n'),
  }
}
