import type { JsonObject } from '../../domain/json.ts'
import type { Profile, Snapshot, StoredProperty } from './snapshot-schema.ts'

export interface StoredCase {
  id: string
  hash: string
  expectedHash: string
  profile: Omit<Profile, 'properties'> & { properties: StoredProperty[] }
  limits?: Record<string, JsonObject>
}

/** A suite at one commit. */
export interface Version {
  snapshot: Snapshot
  cases: Map<string, StoredCase>
}

/** A snapshot's cases by id, or `undefined` if it points at rows that it does not have. */
export function storedCases(snapshot: Snapshot): Map<string, StoredCase> | undefined {
  const profiles = snapshot.profiles.map((profile) => ({
    ...profile,
    properties: profile.properties.map((position) => snapshot.properties[position]!),
  }))
  if (profiles.some(({ properties }) => !properties.every(Boolean))) return undefined

  const cases = new Map<string, StoredCase>()
  for (const [id, position, hash, expectedHash, limits] of snapshot.cases) {
    const profile = profiles[position]
    if (!profile) return undefined
    cases.set(id, { id, hash, expectedHash, limits, profile })
  }
  return cases
}
