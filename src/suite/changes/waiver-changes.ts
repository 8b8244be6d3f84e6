import { ALL } from '../../domain/case.ts'
import type { SuiteChange } from '../../domain/result.ts'
import type { Waiver } from '../../domain/suite.ts'
import { clip, code, listNames } from '../../domain/text.ts'
import { without } from './edit.ts'
import type { Snapshot } from './snapshot-schema.ts'

type StoredWaiver = Snapshot['waivers'][number]

export function waiverChanges(before: StoredWaiver[], after: Waiver[]): SuiteChange[] {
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
