import path from 'node:path'
import type { Case } from '../../domain/case.ts'
import { groupBy, groupByEach } from '../../domain/group-by.ts'
import type { SelectionReason } from '../../domain/result.ts'
import type { Suite } from '../../domain/suite.ts'
import { casesBySlice } from './cases-by-slice.ts'
import { pathMatcher, type PathMatcher, portablePath } from './path-matcher.ts'

/** What a changed path selects. Paths with the same `group` share one reason in the report. */
export interface PathPick {
  rule: SelectionReason['rule']
  group: string
  cases: readonly Case[]
  slices?: string[]
}

/** For a changed path from the repository's root: the picks of the first kind of rule that applies to it. */
export function pathRules(suite: Suite): (changed: string) => PathPick[] {
  const fromRoot = (file: string): string => portablePath(path.relative(suite.root, file))
  const byPath = (index: Map<string, Case[]>): Map<string, Case[]> =>
    new Map([...index].map(([file, cases]) => [fromRoot(file), cases]))

  const suiteFile = fromRoot(suite.file)
  const caseFiles = byPath(groupBy(suite.cases, ({ place }) => place.file))
  // A change that empties a case file removes cases, which must be told even if the file is under `ignore`.
  for (const file of suite.emptyCaseFiles ?? []) caseFiles.set(fromRoot(file), [])
  const namedFiles = byPath(groupByEach(suite.cases, ({ files }) => files))
  for (const file of suite.files ?? []) namedFiles.set(fromRoot(file), suite.cases)
  const globRules = [...selectRules(suite), ...casePathRules(suite)]
  const isIgnored = pathMatcher(suite.ignore)
  const isInScope = pathMatcher(suite.scope)
  const pick = (rule: PathPick['rule'], cases: readonly Case[]): PathPick[] => [{ rule, group: rule, cases }]

  return (changed) => {
    if (changed === suiteFile) return pick('suite_file', suite.cases)
    const ownCases = caseFiles.get(changed)
    if (ownCases) return pick('case_file', ownCases)
    const matched = globRules.filter(({ matches }) => matches(changed))
    if (matched.length > 0) return matched
    const users = namedFiles.get(changed)
    if (users) return pick('named_file', users)
    if (isIgnored(changed)) return pick('ignored', [])
    return isInScope(changed) ? pick('unknown_path', suite.cases) : pick('out_of_scope', [])
  }
}

type GlobRule = PathPick & { matches: PathMatcher }

function selectRules({ select, cases }: Suite): GlobRule[] {
  if (select.length === 0) return []
  const bySlice = casesBySlice(cases)
  const byId = groupBy(cases, ({ id }) => id)
  return select.map((rule, index) => ({
    rule: 'select',
    group: `select ${index}`,
    slices: rule.slices,
    cases: [
      ...rule.slices.flatMap((slice) => bySlice.get(slice) ?? []),
      ...rule.cases.flatMap((id) => byId.get(id) ?? []),
    ],
    matches: pathMatcher(rule.paths),
  }))
}

function casePathRules({ cases }: Suite): GlobRule[] {
  const byGlobs = groupByEach(cases, ({ paths }) => (paths.length > 0 ? [JSON.stringify(paths)] : []))
  return [...byGlobs.values()].map((members) => ({
    rule: 'select',
    group: 'paths',
    cases: members,
    matches: pathMatcher(members[0]!.paths),
  }))
}
