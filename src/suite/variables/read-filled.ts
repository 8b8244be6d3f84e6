import type * as z from 'zod'
import type { Case } from '../../domain/case.ts'
import type { Host } from '../../domain/host.ts'
import type { Json } from '../../domain/json.ts'
import type { Issue } from '../../domain/problem.ts'
import { code } from '../../domain/text.ts'
import { type Entry, entryAt, type KeyPath, valueAt } from '../../files/entry.ts'
import { literalCells } from '../../files/table/typed-cells.ts'
import { issuesOf } from '../../files/zod-issues.ts'
import { choicesOf, schemasAt } from '../../files/zod/schemas-at.ts'
import type { Diagnostics } from '../load/diagnostics.ts'
import { fillVariables, type Slot } from './fill-variables.ts'

/** A variable that is unset or empty, and the keys that lead to where it is read. */
export type UnsetVariable = Case['missing_variables'][number] & { path: KeyPath }

export interface FilledSetting<Value> {
  /** Absent if it has a problem. */
  value?: Value
  unset: UnsetVariable[]
}

/** Fills in the variables of a setting and checks it. An unset variable is no problem until a case needs it. */
export function readFilled<Schema extends z.ZodType>(
  schema: Schema,
  parent: Entry,
  key: string,
  { host, diagnostics }: { host: Host; diagnostics: Diagnostics },
): FilledSetting<z.output<Schema>> {
  const entry = entryAt(parent, key)
  const filled = fillVariables(entry.value, host.env)
  for (const secret of filled.secrets) diagnostics.secrets.add(secret)
  const unset = filled.slots.flatMap(({ path, unset: names }) =>
    names.map((name) => ({ name, path, place: entry.placeOf(path) })),
  )

  let { value } = filled
  for (const slot of filled.slots) value = fitted(schema, value, slot)
  const parsed = issuesOf(schema, value, key)
  if ('value' in parsed) return { value: parsed.value, unset }
  diagnostics.addIssues(
    entry,
    parsed.issues.map((issue) => withoutValue(issue, filled.slots)),
  )
  return { unset }
}

/** Whether the issue is about a text that still lacks a variable. */
export function isAboutUnset(issue: Issue, unset: readonly UnsetVariable[]): boolean {
  return unset.some(({ path }) => issue.path.length > 0 && issue.path.every((key, at) => key === path[at]))
}

/** A variable is text, and may stand where a number is wanted. An unset one gets a stand-in that the schema takes. */
function fitted(schema: z.ZodType, root: Json, { path, unset }: Slot): Json {
  const fits = (value: Json): boolean => {
    const parsed = issuesOf(schema, value)
    return 'value' in parsed || !parsed.issues.some((issue) => samePath(issue.path, path))
  }
  if (path.length === 0 || fits(root)) return root
  const candidates =
    unset.length > 0
      ? [undefined, 'http://unset.invalid/', ...choicesOf(schemasAt(schema, path)), 200, true]
      : [literalCells(valueAt(root, path) ?? null)]
  return candidates.map((candidate) => replaced(root, path, candidate)).find(fits) ?? root
}

function replaced(root: Json, path: KeyPath, value: Json | undefined): Json {
  const copy = structuredClone(root)
  const parent = valueAt(copy, path.slice(0, -1)) as object
  if (value === undefined) Reflect.deleteProperty(parent, path.at(-1)!)
  else Reflect.set(parent, path.at(-1)!, value)
  return copy
}

/** The usual message quotes the value, which may be a secret. */
function withoutValue(issue: Issue, slots: Slot[]): Issue {
  const slot = slots.find(({ path }) => samePath(path, issue.path))
  if (!slot || !issue.message.includes(', found ')) return issue
  const source = slot.names.map((name) => code(`\${${name}}`)).join(' and ')
  return { ...issue, message: issue.message.replace(/, found .*/s, () => `, and is not with the value of ${source}.`) }
}

function samePath(a: KeyPath, b: KeyPath): boolean {
  return a.length === b.length && a.every((key, at) => key === b[at])
}
