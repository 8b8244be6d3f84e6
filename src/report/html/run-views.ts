import type { CaseRow } from '../../domain/decision.ts'
import type { Finding } from '../../domain/excerpt.ts'
import { ownValue } from '../../domain/own-value.ts'
import type { CheckedRun } from '../../domain/run.ts'
import { clip } from '../../domain/text.ts'
import { excerptOf, type ExcerptSize } from '../../traces/excerpt-of.ts'
import type { RunView } from './viewer/data.ts'

export const SIZE: ExcerptSize = { output: 8000, text: 2000, items: 80 }

export function viewOf(run: CheckedRun): RunView {
  const findings = Object.entries(run.outcomes).flatMap(([property, { status, evidence = '', ...outcome }]) => {
    if (status === 'pass') return []
    const followUp = ownValue(run.follow_ups, property)
    const short = (text?: string): string | undefined => text && clip(text, SIZE.output)
    return {
      property,
      status,
      evidence: clip(evidence, SIZE.text),
      expected: short(outcome.expected),
      observed: short(outcome.observed),
      detail: short(outcome.detail),
      turn: outcome.turn,
      change: followUp?.change,
      follow_up: followUp && excerptOf(followUp, SIZE),
    }
  })
  const excerpt = excerptOf({ ...run, given: { input: run.given?.input } }, SIZE)
  return { ...excerpt, findings: findings.length > 0 ? findings : undefined, metrics: run.metrics }
}

export function quotedRuns(row: CaseRow): RunView[] {
  const views = Object.entries(row.properties).flatMap(([property, { finding }]): RunView[] => {
    if (!finding) return []
    const { excerpt, ...rest }: Finding = finding
    const run = Math.max(1, (row.properties[property]?.outcomes.search(/[fe]/) ?? 0) + 1)
    return [{ run, ...excerpt, findings: [{ property, ...rest }] }]
  })
  return row.fault ? [...views, row.fault] : views
}
