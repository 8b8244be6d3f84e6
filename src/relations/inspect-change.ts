import path from 'node:path'
import type { JsonObject } from '../domain/json.ts'
import type { Issue } from '../domain/problem.ts'
import type { Suite } from '../domain/suite.ts'
import { CHANGES } from './list.ts'

/** The mistakes in a relation's `change` that its schema cannot see, and the files that it reads. */
export function inspectChange(
  change: JsonObject,
  suite: Pick<Suite, 'dir' | 'models'>,
): { issues: Issue[]; files: string[] } {
  const definition = CHANGES.find(({ name }) => name in change)
  if (!definition) return { issues: [], files: [] }
  const options = change[definition.name]
  return {
    issues: (definition.inspect?.(options, suite) ?? []).map((issue) => ({
      ...issue,
      path: [definition.name, ...issue.path],
    })),
    files: (definition.files?.(options) ?? []).map((file) => path.resolve(suite.dir, file)),
  }
}
