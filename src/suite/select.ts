import path from 'node:path'
import type { Case } from '../domain/case.ts'
import { UsageError } from '../domain/problem.ts'
import type { SelectionReason } from '../domain/result.ts'
import type { Changes, Selection, SelectionRequest } from '../domain/selection.ts'
import type { Suite } from '../domain/suite.ts'
import { listNames } from '../domain/text.ts'
import { unknownName } from '../files/unknown-name.ts'
import { casesBySlice } from './selection/case-index.ts'
import { portablePath } from './selection/path-matcher.ts'
import { pathRules } from './selection/path-rules.ts'

const PATHS_SHOWN = 5

/** Cases that one rule asks for, before their tier is considered. */
interface Claim {
  rule: SelectionReason['rule']
  cases: readonly Case[]
  paths?: string[]
  slices?: string[]
  detail?: string
}

/** The cases that a job runs, and why. Throws a `UsageError` if the request names a case or slice that does not exist. */
export function select(suite: Suite, request: SelectionRequest): Selection {
  const { changes, tier } = request
  const bySlice = casesBySlice(suite.cases)
  const selected = new Set<Case>()
  const heldBack = new Set<Case>()
  const reasons: SelectionReason[] = []

  function grant({ rule, cases, paths = [], slices = [], detail }: Claim): void {
    const mayRun = (testCase: Case): boolean =>
      tier !== 'pr' || testCase.tier === 'pr' || overridesTier(rule, testCase, suite)
    for (const testCase of cases) (mayRun(testCase) ? selected : heldBack).add(testCase)
    const count = cases.filter(mayRun).length
    reasons.push({ rule, paths: paths.slice(0, PATHS_SHOWN), path_count: paths.length, slices, cases: count, detail })
  }
  const inSlices = (slices: string[]): Case[] => [...new Set(slices.flatMap((slice) => bySlice.get(slice) ?? []))]

  const named = namedClaim(suite, request, bySlice)
  if (named) grant(named)
  else if (!changes) grant({ rule: 'everything', cases: suite.cases })
  if (changes) for (const claim of changeClaims(suite, changes)) grant(claim)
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

function overridesTier(rule: Claim['rule'], testCase: Case, suite: Suite): boolean {
  if (rule === 'suite_file') return testCase.place.file === suite.file
  return rule === 'named' || rule === 'case_file' || rule === 'pending'
}

function namedClaim(suite: Suite, request: SelectionRequest, bySlice: Map<string, Case[]>): Claim | undefined {
  const [ids, slices] = [[...new Set(request.cases)], [...new Set(request.slices)]]
  if (ids.length + slices.length === 0) return undefined
  const byId = new Map(suite.cases.map((testCase) => [testCase.id, testCase]))
  const problems = [
    ...ids.filter((id) => !byId.has(id)).map((id) => unknownName('case', id, byId.keys())),
    ...slices.filter((slice) => !bySlice.has(slice)).map((slice) => unknownName('slice', slice, bySlice.keys())),
  ]
  if (problems.length > 0) throw new UsageError(problems)
  const cases = new Set([...ids.map((id) => byId.get(id)!), ...slices.flatMap((slice) => bySlice.get(slice)!)])
  return { rule: 'named', cases: [...cases], slices, detail: ids.length > 0 ? listNames(ids) : undefined }
}

function changeClaims(suite: Suite, changes: Changes): Claim[] {
  if ('unknown' in changes) return [{ rule: 'unknown_changes', cases: suite.cases, detail: changes.unknown }]
  const picksOf = pathRules(suite)
  const groups = new Map<string, Omit<Claim, 'cases' | 'paths'> & { lists: Set<readonly Case[]>; paths: Set<string> }>()
  for (const changed of changes.paths.map((file) => fromRoot(file, suite.root))) {
    for (const { group: key, rule, slices, cases } of picksOf(changed)) {
      const group = groups.get(key) ?? { rule, slices, lists: new Set(), paths: new Set() }
      groups.set(key, group)
      group.lists.add(cases)
      group.paths.add(changed)
    }
  }
  return [...groups.values()].map(({ lists, paths, ...claim }) => ({
    ...claim,
    cases: [...new Set([...lists].flat())],
    paths: [...paths],
  }))
}

function fromRoot(file: string, root: string): string {
  return path.posix.normalize(portablePath(path.isAbsolute(file) ? path.relative(root, file) : file))
}
