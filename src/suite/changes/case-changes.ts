import { groupBy } from '../../domain/group-by.ts'
import type { SuiteChange } from '../../domain/result.ts'
import { code, listNames, plural } from '../../domain/text.ts'
import { caseEdits } from './case-edits.ts'
import { type CaseEdit, harmless, weakening } from './edit.ts'
import { profileComparer } from './profile-comparer.ts'
import type { StoredCase, Version } from './stored-cases.ts'

/** Past this many, the same weakening in several cases is told once. Harmless edits are told once from two up. */
const MOST_SINGLE = 20

/** What happened to the cases and their properties. */
export function caseChanges(before: Version, after: Version): SuiteChange[] {
  const groups = new Map<string, { edit: CaseEdit; ids: string[] }>()
  function note(id: string, edit: CaseEdit): void {
    const key = [edit.kind, edit.property, edit.inSuite, edit.text].join('\0')
    if (!groups.has(key)) groups.set(key, { edit, ids: [] })
    groups.get(key)!.ids.push(id)
  }

  const compare = profileComparer(before, after)
  const added = new Set([...after.cases.values()].filter(({ id }) => !before.cases.has(id)))
  const addedByContent = groupBy(added, (one) => contentOf(one))

  for (const old of before.cases.values()) {
    const now = after.cases.get(old.id) ?? addedByContent.get(contentOf(old))?.pop()
    if (!now) {
      note(old.id, weakening('case_removed', 'was removed'))
      continue
    }
    if (now.id !== old.id) {
      added.delete(now)
      note(old.id, harmless('case_renamed', `was renamed to ${code(now.id)}, which ends the comparison`))
    }
    for (const edit of [...caseEdits(old, now), ...compare(old, now)]) note(now.id, edit)
  }
  for (const { id } of added) note(id, harmless('case_added', 'was added'))
  return [...groups.values()].flatMap(({ edit, ids }) => changesOf(edit, ids))
}

function contentOf({ hash, expectedHash }: StoredCase): string {
  return hash + expectedHash
}

function changesOf({ kind, weakens, text, property, inSuite }: CaseEdit, ids: string[]): SuiteChange[] {
  const cases = `${plural(ids.length, 'case')} (${listNames(ids)})`
  const isSingly =
    ids.length === 1 ||
    kind === 'case_removed' ||
    (weakens && property !== undefined && kind !== 'property_narrowed' && ids.length <= MOST_SINGLE)
  if (property === undefined) {
    if (isSingly) return ids.map((id) => ({ kind, case_id: id, weakens, message: `The case ${code(id)} ${text}.` }))
    return [{ kind, weakens, message: `${cases} ${text.replace(/^was /, 'were ')}.` }]
  }
  const sentence = `${code(property)} ${text}.`
  if (inSuite) return [{ kind, property, weakens, message: sentence }]
  if (isSingly)
    return ids.map((id) => ({ kind, case_id: id, property, weakens, message: `In ${code(id)}, ${sentence}` }))
  return [{ kind, property, weakens, message: `In ${cases}, ${sentence}` }]
}
