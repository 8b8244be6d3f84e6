import * as z from 'zod'
import type { Case } from '../domain/case.ts'
import { isObject, type Json } from '../domain/json.ts'
import { code } from '../domain/text.ts'
import { ChangeError } from './change.ts'

/** A place in a request, such as `input.role`. */
export const fieldOption = z
  .string()
  .regex(
    /^(input|turns|environment\.vars)(\.(?!__proto__)[^.]+)*$/,
    'must be a dotted path that starts with input, turns or environment.vars',
  )

export function fieldOf(testCase: Case, field: string): Json | undefined {
  let value = testCase as unknown as Json | undefined
  for (const key of field.split('.')) {
    if (typeof value !== 'object' || value === null || !Object.hasOwn(value, key)) return undefined
    value = (value as Record<string, Json>)[key]
  }
  return value
}

export function withField(testCase: Case, field: string, value: Json): Case {
  function set(inside: Json | undefined, [key, ...rest]: string[]): Json {
    if (key === undefined) return value
    if (Array.isArray(inside) && Object.hasOwn(inside, key))
      return inside.with(Number(key), set(inside[Number(key)], rest))
    if (inside !== undefined && !isObject(inside)) throw new ChangeError(`This case has no place for ${code(field)}.`)
    return { ...inside, [key]: set(inside?.[key], rest) }
  }
  return set(testCase as unknown as Json, field.split('.')) as unknown as Case
}

/** Where the user's words stand: the last turn, the input, or the longest text in the input. */
export function wordingField({ turns, input }: Case): string {
  if (turns) return `turns.${turns.length - 1}`
  const texts = (value: Json | undefined, field: string): { field: string; length: number }[] => {
    if (typeof value === 'string') return [{ field, length: value.length }]
    if (isObject(value) && '$file' in value) return []
    return typeof value === 'object' && value !== null
      ? Object.entries(value).flatMap(([key, item]) => texts(item, `${field}.${key}`))
      : []
  }
  return texts(input, 'input').toSorted((a, b) => b.length - a.length)[0]?.field ?? 'input'
}
