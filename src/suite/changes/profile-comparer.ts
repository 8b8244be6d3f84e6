import { canonicalJson } from '../../domain/json.ts'
import { ownValue } from '../../domain/own-value.ts'
import { profileEdits } from './case-edits.ts'
import { type CaseEdit, harmless, weakening } from './edit.ts'
import { optionEdits, propertyEdits } from './property-edits.ts'
import type { StoredProperty } from './snapshot-schema.ts'
import type { StoredCase, Version } from './stored-cases.ts'

type Profile = StoredCase['profile']

/** Compares the settings and properties of a case. Most cases share a profile, so each pair is compared once. */
export function profileComparer(before: Version, after: Version): (old: StoredCase, now: StoredCase) => CaseEdit[] {
  const wasShared = sharedIds(before)
  const isShared = sharedIds(after)
  const compared = new Map<Profile, { to: Profile; edits: CaseEdit[] }>()

  function removal({ id, shared }: StoredProperty): CaseEdit {
    if (shared && isShared.has(id)) {
      return { ...weakening('property_narrowed', 'no longer applies'), property: id, inSuite: false }
    }
    return { ...weakening('property_removed', 'was removed'), property: id, inSuite: shared }
  }

  function addition({ id, shared }: StoredProperty): CaseEdit {
    return { ...harmless('property_added', 'was added'), property: id, inSuite: shared && !wasShared.has(id) }
  }

  function editsOf(old: StoredProperty, now: StoredProperty): CaseEdit[] {
    const edits = propertyEdits(
      { property: old, models: before.snapshot.models },
      { property: now, models: after.snapshot.models },
    )
    return edits.map((edit) => ({ ...edit, property: old.id, inSuite: old.shared && now.shared }))
  }

  function compare(from: Profile, to: Profile): CaseEdit[] {
    const changed = from.properties.flatMap((old) => {
      const now = propertyOf(to, old.id)
      return now ? editsOf(old, now) : [removal(old)]
    })
    const added = to.properties.filter(({ id }) => !propertyOf(from, id)).map(addition)
    return [...profileEdits(from, to), ...changed, ...added]
  }

  return (old, now) => {
    if (compared.get(old.profile)?.to !== now.profile) {
      compared.set(old.profile, { to: now.profile, edits: compare(old.profile, now.profile) })
    }
    const { edits } = compared.get(old.profile)!
    return canonicalJson(old.limits) === canonicalJson(now.limits) ? edits : [...edits, ...limitEdits(old, now, edits)]
  }
}

function sharedIds({ snapshot }: Version): Set<string> {
  return new Set(snapshot.properties.filter(({ shared }) => shared).map(({ id }) => id))
}

function propertyOf({ properties }: Profile, id: string): StoredProperty | undefined {
  return properties.find((property) => property.id === id)
}

function limitEdits(old: StoredCase, now: StoredCase, known: CaseEdit[]): CaseEdit[] {
  return old.profile.properties.flatMap((before) => {
    const after = propertyOf(now.profile, before.id)
    const oldLimits = ownValue(old.limits, before.id)
    const newLimits = ownValue(now.limits, before.id)
    if (!after || !(oldLimits ?? newLimits)) return []
    return optionEdits(before, after, [oldLimits, newLimits])
      .filter(({ text }) => !known.some((edit) => edit.property === before.id && edit.text === text))
      .map((edit) => ({ ...edit, property: before.id }))
  })
}
