import type { Json } from '../domain/json.ts'
import type { SuiteChange } from '../domain/result.ts'
import type { Suite } from '../domain/suite.ts'
import { caseChanges } from './changes/case-changes.ts'
import { gateChanges } from './changes/gate-changes.ts'
import { selectionChanges } from './changes/selection-changes.ts'
import { snapshotSchema } from './changes/snapshot-schema.ts'
import { storedCases } from './changes/stored-cases.ts'
import { takeSnapshot } from './changes/take-snapshot.ts'
import { waiverChanges } from './changes/waiver-changes.ts'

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
