import type { CaseRow } from '../../domain/decision.ts'
import type { Finding } from '../../domain/excerpt.ts'
import { asText, jsonText } from '../../domain/json.ts'
import { ownValue } from '../../domain/own-value.ts'
import type { CheckedRun } from '../../domain/run.ts'
import { clip } from '../../domain/text.ts'
import { excerptOf, type ExcerptSize } from '../../traces/excerpt-of.ts'
import type { RunView } from './viewer/data.ts'

export const SIZE: ExcerptSize = { output: 8000, text: 2000, items: 80 }

const UNSHOWN_CHARS = 100_000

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
  const whole = (value: unknown): string | undefined =>
    value === undefined ? undefined : clip(asText(value), SIZE.output)
  const view = {
    ...excerpt,
    state: whole(run.state),
    events: whole(run.events),
    findings: findings.length > 0 ? findings : undefined,
    metrics: run.metrics,
  }
  return { ...view, unshown: unshownWords(run, view) }
}

/** The search looks for single words, so one copy of each that was cut off is enough. */
function unshownWords(
  { output, turns, tool_calls: calls, context, state, events }: CheckedRun,
  view: RunView,
): string | undefined {
  const shown = jsonText(view)
  if (!shown.includes('…')) return undefined
  const wordsOf = (json: string): string[] => json.split(/(?:[\s"{}[\]]|\\[nrt"\\])+/)
  const known = new Set(wordsOf(shown))
  const words = new Set(
    wordsOf(jsonText([output, turns, calls, context, state, events])).filter((word) => !known.has(word)),
  )
  return clip([...words].join(' '), UNSHOWN_CHARS) || undefined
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
