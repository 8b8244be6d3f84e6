import { canonicalJson } from '../../domain/json.ts'
import { ownValue } from '../../domain/own-value.ts'
import type { SuiteChange } from '../../domain/result.ts'
import { code, listNames, plural } from '../../domain/text.ts'
import { caseEdits, profileEdits } from './case-edits.ts'
import { type Edit, harmless, weakening } from './edit.ts'
import { optionEdits, propertyEdits } from './property-edits.ts'
import type { Snapshot, StoredProperty } from './snapshot-schema.ts'
import type { StoredCase } from './stored-cases.ts'

export interface Version {
  snapshot: Snapshot
  cases: Map<string, StoredCase>
}

/** An edit, and whether it was made once in the suite file for all the cases that it reaches. */
interface Found extends Edit {
  property?: string
  inSuite?: boolean
}

/** Past this many, the same weakening in several cases is told once. Harmless edits are told once from two up. */
const MOST_SINGLE = 20

/** What happened to the cases and their properties. */
export function caseChanges(before: Version, after: Version): SuiteChange[] {
  const groups = new Map<string, { found: Found; ids: string[] }>()
  function note(id: string, found: Found): void {
    const key = [found.kind, found.property, found.inSuite, found.text].join('\0')
    if (!groups.has(key)) groups.set(key, { found, ids: [] })
    groups.get(key)!.ids.push(id)
  }

  const compare = profileComparer(before, after)
  const unclaimed = new Map<string, string[]>()
  const added = new Set([...after.cases.keys()].filter((id) => !before.cases.has(id)))
  for (const id of added) {
    const key = contentOf(after.cases.get(id)!)
    if (!unclaimed.get(key)?.push(id)) unclaimed.set(key, [id])
  }

  for (const old of before.cases.values()) {
    const now = after.cases.get(old.id) ?? after.cases.get(unclaimed.get(contentOf(old))?.pop() ?? '')
    if (!now) note(old.id, weakening('case_removed', 'was removed'))
    else {
      if (added.delete(now.id))
        note(old.id, harmless('case_renamed', `was renamed to ${code(now.id)}, which ends the comparison`))
      for (const found of [...caseEdits(old, now), ...compare(old, now)]) note(now.id, found)
    }
  }
  for (const id of added) note(id, harmless('case_added', 'was added'))
  return [...groups.values()].flatMap(({ found, ids }) => changesOf(found, ids))
}

function contentOf({ hash, expectedHash }: StoredCase): string {
  return hash + expectedHash
}

function profileComparer(before: Version, after: Version): (old: StoredCase, now: StoredCase) => Found[] {
  const [wasShared, isShared] = [before, after].map(
    ({ snapshot }) => new Set(snapshot.properties.filter(({ shared }) => shared).map(({ id }) => id)),
  )

  function compareLists(olds: StoredProperty[], nows: StoredProperty[]): Found[] {
    const changed = olds.flatMap((old): Found[] => {
      const now = nows.find(({ id }) => id === old.id)
      if (!now) {
        const isNarrowed = old.shared && isShared!.has(old.id)
        const edit = isNarrowed
          ? weakening('property_narrowed', 'no longer applies')
          : weakening('property_removed', 'was removed')
        return [{ ...edit, property: old.id, inSuite: old.shared && !isNarrowed }]
      }
      const sides = [
        { property: old, models: before.snapshot.models },
        { property: now, models: after.snapshot.models },
      ] as const
      return propertyEdits(...sides).map((edit) => ({ ...edit, property: old.id, inSuite: old.shared && now.shared }))
    })
    const added = nows
      .filter(({ id }) => !olds.some((old) => old.id === id))
      .map(({ id, shared }) => ({
        ...harmless('property_added', 'was added'),
        property: id,
        inSuite: shared && !wasShared!.has(id),
      }))
    return [...changed, ...added]
  }

  // Most cases share a profile, so a suite's properties are compared once and not once a case.
  const compared = new Map<StoredCase['profile'], { to: StoredCase['profile']; found: Found[] }>()
  return (old, now) => {
    const [from, to] = [old.profile, now.profile]
    if (compared.get(from)?.to !== to) {
      compared.set(from, { to, found: [...profileEdits(from, to), ...compareLists(from.properties, to.properties)] })
    }
    const { found } = compared.get(from)!
    return canonicalJson(old.limits) === canonicalJson(now.limits) ? found : [...found, ...limitEdits(old, now, found)]
  }
}

function limitEdits(old: StoredCase, now: StoredCase, known: Found[]): Found[] {
  return old.profile.properties.flatMap((before) => {
    const after = now.profile.properties.find(({ id }) => id === before.id)
    const [was, is] = [old, now].map(({ limits = {} }) => ownValue(limits, before.id))
    if (!after || !(was ?? is)) return []
    return optionEdits(before, after, [was, is])
      .filter(({ text }) => !known.some((found) => found.property === before.id && found.text === text))
      .map((edit) => ({ ...edit, property: before.id }))
  })
}

function changesOf({ kind, weakens, text, property, inSuite }: Found, ids: string[]): SuiteChange[] {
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
