import { ALL } from '../domain/case.ts'
import { groupBy } from '../domain/group-by.ts'
import type { Json } from '../domain/json.ts'
import type { SuiteChange } from '../domain/result.ts'
import type { Suite, Waiver } from '../domain/suite.ts'
import { clip, code, listNames, plural } from '../domain/text.ts'
import { caseEdits } from './changes/case-edits.ts'
import { type CaseEdit, harmless, weakening, without } from './changes/edit.ts'
import { gateChanges } from './changes/gate-changes.ts'
import { profileComparer } from './changes/profile-comparer.ts'
import { selectionChanges } from './changes/selection-changes.ts'
import { type Snapshot, snapshotSchema } from './changes/snapshot-schema.ts'
import { type StoredCase, storedCases, type Version } from './changes/stored-cases.ts'
import { takeSnapshot } from './changes/take-snapshot.ts'

const UNREADABLE: SuiteChange = {
  kind: 'not_compared',
  weakens: false,
  message: "The baseline's copy of the suite cannot be read, so changes to the suite are not listed.",
}

/** How the suite differs from a baseline's snapshot of it. The changes that weaken it come first. */
export function suiteChanges(snapshot: Json, suite: Suite): SuiteChange[] {
  const stored = snapshotSchema.safeParse(snapshot).data
  const oldCases = stored && storedCases(stored)
  if (!stored || !oldCases) return [UNREADABLE]

  const current = takeSnapshot(suite)
  const before = { snapshot: stored, cases: oldCases }
  const after = { snapshot: current, cases: storedCases(current)! }
  const changes = [
    ...gateChanges(stored, current),
    ...waiverChanges(stored.waivers, suite.waivers),
    ...selectionChanges(before, after),
    ...caseChanges(before, after),
  ]
  // A change of the whole suite must not be lost below a long list of removed cases.
  const rank = ({ weakens, case_id }: SuiteChange): number => (weakens ? 0 : 2) + (case_id === undefined ? 0 : 1)
  return changes.toSorted((a, b) => rank(a) - rank(b))
}

type StoredWaiver = Snapshot['waivers'][number]

function waiverChanges(before: StoredWaiver[], after: Waiver[]): SuiteChange[] {
  const granted = after.flatMap((waiver): SuiteChange[] => {
    const { property, case_id, until, reason } = waiver
    const earlier = before.filter((old) => covers(old, waiver)).map((old) => old.until)
    const last = earlier.toSorted().at(-1)
    if (last !== undefined && last >= until) return []
    const what = last === undefined ? `was added, until ${until}` : `was extended from ${last} to ${until}`
    const message = `A waiver of ${subjectOf(waiver)} ${what}: ${code(clip(reason, 200))}.`
    return [
      { kind: last === undefined ? 'waiver_added' : 'waiver_extended', case_id, property, weakens: true, message },
    ]
  })
  const withdrawn = before
    .filter((old) => !after.some((waiver) => covers(waiver, old) || covers(old, waiver)))
    .map((old) => ({
      kind: 'waiver_removed',
      case_id: old.case_id,
      property: old.property,
      weakens: false,
      message: `The waiver of ${subjectOf(old)} was removed.`,
    }))
  return [...granted, ...withdrawn]
}

/** Whether `wide` excuses everything that `narrow` does, dates aside. */
function covers(wide: StoredWaiver, narrow: StoredWaiver): boolean {
  if (wide.property !== narrow.property) return false
  if (wide.case_id !== undefined && wide.case_id !== narrow.case_id) return false
  return !wide.slices || wide.slices.includes(ALL) || without(narrow.slices ?? [ALL], wide.slices).length === 0
}

function subjectOf({ property, case_id, slices }: Omit<StoredWaiver, 'until'>): string {
  const where = case_id === undefined ? slices && listNames(slices) : code(case_id)
  return `${code(property)} in ${where ?? 'every case'}`
}

/** Past this many, the same weakening in several cases is told once. Harmless edits are told once from two up. */
const MOST_SINGLE = 20

/** What happened to the cases and their properties. */
function caseChanges(before: Version, after: Version): SuiteChange[] {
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
