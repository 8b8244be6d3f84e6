import type * as z from 'zod'
import { isObject } from '../../domain/json.ts'
import type { Entry } from '../../files/entry.ts'
import { issuesOf } from '../../files/zod-issues.ts'
import type { Diagnostics } from './diagnostics.ts'

/** The keys of a mapping that are sound. The others are reported and left out, so that they hide no other problem. */
export function readFields<Schema extends z.ZodObject>(
  schema: Schema,
  entry: Entry,
  diagnostics: Diagnostics,
): Partial<z.output<Schema>> {
  const parsed = issuesOf(schema, entry.value)
  if ('value' in parsed) return parsed.value
  diagnostics.addIssues(entry, parsed.issues)

  const written = isObject(entry.value) ? entry.value : {}
  const sound = Object.entries<z.ZodType>(schema.shape).map(([key, field]) => [key, field.safeParse(written[key]).data])
  return Object.fromEntries(sound) as Partial<z.output<Schema>>
}
