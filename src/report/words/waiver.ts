import type { Result } from '../../domain/result.ts'
import { unicodeEscape } from '../../domain/text.ts'
import { DAY_MS } from '../../facts/calendar.ts'
import { hasBase, type ViolationGroup } from '../digest.ts'

const DAYS = 30
const MOST_CASES = 5
const YAML_WORDS = /^(true|false|null|yes|no|on|off|y|n)$/i

/** The YAML that excuses those blocking violations which this change may not have caused. Empty if there are none. */
export function waiverFor(result: Result, { property, blocks, violations }: ViolationGroup): string {
  const waivable = violations.filter(({ status }) => !hasBase(result) || status === 'existing')
  if (!blocks || waivable.length === 0) return ''
  // A fault that moves from case to case needs a waiver for the property, but that must not excuse a new violation.
  const wanders = waivable.length > MOST_CASES || waivable.some(({ baseline }) => baseline?.failed === 0)
  const wholeProperty = wanders && waivable.length === violations.length
  const scopes = wholeProperty
    ? [[]]
    : waivable.slice(0, MOST_CASES).map((row) => [`    case_id: ${scalar(row.case_id)}`])
  const entries = scopes.flatMap((scope) => [
    `  - property: ${scalar(property)}`,
    ...scope,
    '    reason: Known fault, to be fixed separately',
    `    until: ${lastDay(result.created_at)}`,
  ])
  const rest = wholeProperty ? 0 : waivable.length - scopes.length
  return ['waivers:', ...entries, ...(rest > 0 ? [`  # and likewise for ${rest} more`] : [])].join('\n')
}

function lastDay(createdAt: string): string {
  const date = new Date(Date.parse(createdAt) + DAYS * DAY_MS)
  return Number.isNaN(date.getTime()) ? 'YYYY-MM-DD' : date.toISOString().slice(0, 10)
}

function scalar(text: string): string {
  if (/^[a-z_][\w./-]*$/i.test(text) && !YAML_WORDS.test(text)) return text
  return JSON.stringify(text).replaceAll(/[#\p{Cc}\u2028-\u202E\u2066-\u2069\uFFFE\uFFFF]/gu, unicodeEscape)
}
