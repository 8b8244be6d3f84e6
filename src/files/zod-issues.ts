import type * as z from 'zod'
import { isObject } from '../domain/json.ts'
import { nearest } from '../domain/nearest.ts'
import type { Issue } from '../domain/problem.ts'
import { clip, code } from '../domain/text.ts'
import { valueAt } from './entry.ts'
import { suggestName } from './unknown-name.ts'
import { choicesOf, descriptionOf, keysOf, schemasAt } from './zod/schemas-at.ts'
import { either, found, wanted } from './zod/wanted.ts'

type ZodIssue = z.core.$ZodIssue
type Path = Issue['path']

/** Stands in for zod's own messages, so that one which a schema wrote can be told from them. */
const NO_MESSAGE = '\0'

/**
 * The parsed value, or every mistake in it, with a remedy. A schema's `.describe()` is shown in remedies.
 * A refinement gives its own `message`, and a remedy as `params: { remedy }`. `key` names the value itself.
 */
export function issuesOf<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  key?: string,
): { value: z.output<Schema> } | { issues: Issue[] } {
  // Options slow zod down, so they are passed only once there is something to explain.
  const parsed = schema.safeParse(value)
  if (parsed.success) return { value: parsed.data }
  const issues = schema.safeParse(value, { error: () => NO_MESSAGE }).error?.issues ?? parsed.error.issues
  return { issues: issues.flatMap((issue) => explain(issue, [], { schema, root: value, key })) }
}

interface Subject {
  schema: z.ZodType
  root: unknown
  key?: string
}

function explain(issue: ZodIssue, base: Path, subject: Subject): Issue[] {
  const { schema, root } = subject
  const path = [...base, ...(issue.path as Path)]
  const value = valueAt(root, path)
  const schemas = schemasAt(schema, path)
  const name = nameOf(subject.key === undefined ? path : [subject.key, ...path])
  const description = descriptionOf(schemas)
  const about = description && `${name}: ${description}`

  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map((key) => ({
      path: [...path, key],
      message: `Unknown key ${code(clip(key, 80))}.`,
      remedy: suggestName(key, keysOf(schemas), 'keys here'),
    }))
  }
  if (value === undefined && path.length > 0 && issue.code !== 'custom') {
    if (isMisspelt(path, schema, root)) return []
    const choices = either(choicesOf(schemas).map(code))
    const add = choices ? `Add it, as ${choices}.` : 'Add it.'
    return [{ path, message: `${name} is missing.`, remedy: description ? `${add} ${description}` : add }]
  }
  const meant = issue.code === 'invalid_union' ? meantAlternative(issue.errors) : undefined
  if (meant) return meant.flatMap((inner) => explain(inner, path, subject))
  if (issue.code === 'invalid_key') {
    const [{ message } = issue] = issue.issues
    return [
      { path, message: message === NO_MESSAGE ? `${name} cannot be a name here.` : message, remedy: 'Rename it.' },
    ]
  }

  const choices = choicesOf(schemas)
  const remedy = remedyOf(issue, value, choices) ?? about ?? 'Correct the value.'
  if (issue.message !== NO_MESSAGE) return [{ path, message: sentence(name, issue.message), remedy }]
  const isDiscriminator = issue.code === 'invalid_union' && issue.errors.length === 0 && choices.length > 0
  const want = isDiscriminator ? either(choices.map(code)) : wanted(issue)
  return [{ path, message: `${name} must be ${want}, found ${found(value)}.`, remedy }]
}

function nameOf(path: Path): string {
  const key = path.findLast((part) => typeof part === 'string')
  const index = path.at(-1)
  if (typeof index !== 'number') return key === undefined ? 'This' : code(clip(key, 80))
  return key === undefined ? `Item ${index + 1}` : `Item ${index + 1} of ${code(clip(key, 80))}`
}

/** A schema may write a whole sentence, or only what follows the name, such as "must be a duration". */
function sentence(name: string, message: string): string {
  const text = /^[a-z]/.test(message) ? `${name} ${message}` : message
  return /[.?!]$/.test(text) ? text : `${text}.`
}

/** A key that is missing because it is misspelt is one mistake, and is reported as the unknown key. */
function isMisspelt(path: Path, schema: z.ZodType, root: unknown): boolean {
  const parentPath = path.slice(0, -1)
  const parent = valueAt(root, parentPath)
  const schemas = schemasAt(schema, parentPath)
  const isStrict = schemas.some((layer) => (layer as z.ZodObject).def.catchall?._zod.def.type === 'never')
  if (!isObject(parent) || !isStrict) return false
  const known = keysOf(schemas)
  return Object.keys(parent).some((key) => !known.includes(key) && nearest(key, known) === path.at(-1))
}

/** Of a union's alternatives that the value's type fits, the one with the fewest mistakes. */
function meantAlternative(alternatives: ZodIssue[][]): ZodIssue[] | undefined {
  const fitsType = (issues: ZodIssue[]): boolean =>
    !issues.some((issue) => {
      if (issue.path.length > 0) return false
      if (issue.code === 'invalid_union') return !meantAlternative(issue.errors)
      return issue.code === 'invalid_type' || issue.code === 'invalid_value'
    })
  const weight = (issues: ZodIssue[]): number =>
    issues.reduce((sum, issue) => sum + (issue.code === 'unrecognized_keys' ? issue.keys.length : 1), 0)
  return alternatives.filter(fitsType).toSorted((a, b) => weight(a) - weight(b))[0]
}

function remedyOf(issue: ZodIssue, value: unknown, choices: string[]): string | undefined {
  if (issue.code === 'custom' && typeof issue.params?.remedy === 'string') return issue.params.remedy
  if (value === null) return 'Give it a value, or remove it.'
  const near = typeof value === 'string' ? nearest(value, choices) : undefined
  if (near !== undefined && near !== value) return `Did you mean ${code(near)}?`
  if (issue.code !== 'invalid_type') return undefined
  if (issue.expected === 'array') return 'Write a list: `[a, b]`, or each item on a line that starts with `- `.'
  if (issue.expected === 'string' && typeof value !== 'object') return 'Put it in quotes.'
  if (issue.expected === 'string' && isObject(value)) return 'If this is text that holds a colon or braces, quote it.'
  const isQuotedNumber = typeof value === 'string' && /^-?\d+(?:\.\d+)?$/.test(value)
  if (issue.expected === 'number' && isQuotedNumber) return `Write it without quotes: ${code(String(Number(value)))}.`
  return undefined
}
