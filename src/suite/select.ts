import type { Case } from '../domain/case.ts'
import type { SelectionReason } from '../domain/result.ts'
import type { Selection, SelectionRequest } from '../domain/selection.ts'
import type { Suite } from '../domain/suite.ts'
import { casesBySlice } from './selection/cases-by-slice.ts'
import { changeDemands, type Demand, namedDemand } from './selection/demands.ts'

const PATHS_SHOWN = 5

/** The cases that a job runs, and why. Throws a `UsageError` if the request names a case or slice that does not exist. */
export function select(suite: Suite, request: SelectionRequest): Selection {
  const { changes, tier } = request
  const bySlice = casesBySlice(suite.cases)
  const selected = new Set<Case>()
  const heldBack = new Set<Case>()
  const reasons: SelectionReason[] = []

  function grant({ rule, cases, paths = [], slices = [], detail }: Demand): void {
    const mayRun = (testCase: Case): boolean =>
      tier !== 'pr' || testCase.tier === 'pr' || overridesTier(rule, testCase, suite)
    for (const testCase of cases) {
      if (mayRun(testCase)) selected.add(testCase)
      else heldBack.add(testCase)
    }
    const count = cases.filter(mayRun).length
    reasons.push({ rule, paths: paths.slice(0, PATHS_SHOWN), path_count: paths.length, slices, cases: count, detail })
  }
  const inSlices = (slices: string[]): Case[] => [...new Set(slices.flatMap((slice) => bySlice.get(slice) ?? []))]

  const named = namedDemand(suite, request, bySlice)
  if (named) grant(named)
  else if (!changes) grant({ rule: 'everything', cases: suite.cases })
  if (changes) for (const demand of changeDemands(suite, changes)) grant(demand)
  if (changes && suite.always.length > 0) grant({ rule: 'always', cases: inSlices(suite.always), slices: suite.always })

  const pendingIds = new Set(request.pending)
  const pending = suite.cases.filter((testCase) => pendingIds.has(testCase.id) && !selected.has(testCase))
  if (pending.length > 0) grant({ rule: 'pending', cases: pending })

  // The rest of one slice may reach into another that has a floor. `--case` alone reproduces one case, and adds nothing.
  const unfilled = new Set(changes ? Object.keys(suite.gate.floors) : [])
  const nextTouched = (): string | undefined =>
    [...unfilled].find((slice) => bySlice.get(slice)?.some((testCase) => selected.has(testCase)))
  for (let slice = nextTouched(); slice !== undefined; slice = nextTouched()) {
    unfilled.delete(slice)
    const rest = inSlices([slice]).filter((testCase) => !selected.has(testCase) && !heldBack.has(testCase))
    if (rest.length > 0) grant({ rule: 'floor', cases: rest, slices: [slice] })
  }

  const leftOut = [...heldBack].filter((testCase) => !selected.has(testCase))
  if (leftOut.length > 0)
    reasons.push({ rule: 'scheduled_tier', paths: [], path_count: 0, slices: [], cases: leftOut.length })
  return { cases: suite.cases.filter((testCase) => selected.has(testCase)), reasons }
}

function overridesTier(rule: Demand['rule'], testCase: Case, suite: Suite): boolean {
  if (rule === 'suite_file') return testCase.place.file === suite.file
  return rule === 'named' || rule === 'case_file' || rule === 'pending'
}
