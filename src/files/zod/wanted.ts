import type * as z from 'zod'
import { isObject, jsonText } from '../../domain/json.ts'
import { clip, code, formatCount, plural } from '../../domain/text.ts'

type ZodIssue = z.core.$ZodIssue

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: '`true` or `false`',
  array: 'a list',
  tuple: 'a list',
  object: 'a mapping of keys',
  record: 'a mapping of keys',
  nonoptional: 'given',
}

const FORMAT_NAMES: Record<string, string> = {
  date: 'a date such as `2026-07-14`',
  datetime: 'a time such as `2026-07-14T09:00:00Z`',
  url: 'a URL',
}

/** Completes "must be …". */
export function wanted(issue: ZodIssue): string {
  switch (issue.code) {
    case 'invalid_type':
      return TYPE_NAMES[issue.expected] ?? issue.expected
    case 'invalid_value':
      return either(issue.values.map((value) => code(String(value))))
    case 'too_small':
      return bounded(issue.origin, issue.inclusive === false ? 'more than' : 'at least', Number(issue.minimum))
    case 'too_big':
      return bounded(issue.origin, issue.inclusive === false ? 'less than' : 'at most', Number(issue.maximum))
    case 'invalid_format':
      return FORMAT_NAMES[issue.format] ?? `of the form ${code(issue.pattern ?? issue.format)}`
    case 'not_multiple_of':
      return `a multiple of ${issue.divisor}`
    case 'invalid_union':
      return (
        either(issue.errors.flatMap(([first]) => (first ? wanted(first).split(/(?<=`)(?:,| or) /) : []))) ||
        'one of the known kinds'
      )
    default:
      return 'in another form'
  }
}

function bounded(origin: string, relation: string, bound: number): string {
  if (origin === 'string') return `text of ${relation} ${plural(bound, 'character')}`
  if (origin === 'array') return `a list of ${relation} ${plural(bound, 'item')}`
  return `${relation} ${Number.isInteger(bound) ? formatCount(bound) : bound}`
}

export function either(options: string[]): string {
  const distinct = [...new Set(options)]
  return distinct.length > 1 ? `${distinct.slice(0, -1).join(', ')} or ${distinct.at(-1)}` : (distinct[0] ?? '')
}

/** Completes "found …". */
export function found(value: unknown): string {
  if (value === null || value === undefined) return 'nothing'
  if (Array.isArray(value)) return value.length === 0 ? 'an empty list' : 'a list'
  if (isObject(value)) return 'a mapping'
  if (value === '') return 'empty text'
  return code(clip(jsonText(value), 60))
}
