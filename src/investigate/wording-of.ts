import type { Case } from '../domain/case.ts'
import { fieldOf, wordingField } from '../relations/field.ts'
import type { KeyPath } from './texts.ts'

/** The user's words in a case, and where they stand. */
export function wordingOf(testCase: Case): { path: KeyPath; text: string } | undefined {
  const field = wordingField(testCase)
  const text = fieldOf(testCase, field)
  return typeof text === 'string' && !field.endsWith('.file') ? { path: field.split('.'), text } : undefined
}
