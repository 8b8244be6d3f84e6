import path from 'node:path'
import type { Case } from '../../domain/case.ts'
import { UsageError } from '../../domain/problem.ts'
import type { SelectionReason } from '../../domain/result.ts'
import type { Changes, SelectionRequest } from '../../domain/selection.ts'
import type { Suite } from '../../domain/suite.ts'
import { listNames } from '../../domain/text.ts'
import { unknownName } from '../../files/unknown-name.ts'
import { portablePath } from './path-matcher.ts'
import { pathRules } from './path-rules.ts'

/** Cases that one rule asks for, before their tier is considered. */
export interface Demand {
  rule: SelectionReason['rule']
  cases: readonly Case[]
  paths?: string[]
  slices?: string[]
  detail?: string
}

/** What `--case` and `--slice` name. */
export function namedDemand(suite: Suite, request: SelectionRequest, bySlice: Map<string, Case[]>): Demand | undefined {
  const ids = [...new Set(request.cases)]
  const slices = [...new Set(request.slices)]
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

/** What the changed paths select: one demand for each rule that they meet. */
export function changeDemands(suite: Suite, changes: Changes): Demand[] {
  if ('unknown' in changes) return [{ rule: 'unknown_changes', cases: suite.cases, detail: changes.unknown }]
  const picksOf = pathRules(suite)
  const groups = new Map<
    string,
    Omit<Demand, 'cases' | 'paths'> & { lists: Set<readonly Case[]>; paths: Set<string> }
  >()
  for (const changed of changes.paths.map((file) => fromRoot(file, suite.root))) {
    for (const { group: key, rule, slices, cases } of picksOf(changed)) {
      const group = groups.get(key) ?? { rule, slices, lists: new Set(), paths: new Set() }
      groups.set(key, group)
      group.lists.add(cases)
      group.paths.add(changed)
    }
  }
  return [...groups.values()].map(({ lists, paths, ...demand }) => ({
    ...demand,
    cases: [...new Set([...lists].flat())],
    paths: [...paths],
  }))
}

function fromRoot(file: string, root: string): string {
  return path.posix.normalize(portablePath(path.isAbsolute(file) ? path.relative(root, file) : file))
}
