import path from 'node:path'
import { code } from '../../domain/text.ts'
import type { Entry } from '../../files/entry.ts'
import type { Loading } from './loading.ts'
import type { ReadCase } from './read-case.ts'

export function checkDuplicateIds(cases: ReadCase[], { diagnostics, view }: Loading): void {
  const firsts = new Map<string, Entry>()
  for (const { id, entry } of cases) {
    if (id === undefined) continue
    const first = firsts.get(id)?.placeOf(['id'])
    if (!first) firsts.set(id, entry)
    else {
      const where = `${path.relative(view.dir, first.file)}:${first.line}`
      diagnostics.add(
        entry.placeOf(['id']),
        `The id ${code(id)} is already taken, at ${where}.`,
        'Give each case its own id.',
      )
    }
  }
}
