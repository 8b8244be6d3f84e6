import { ALL } from '../../domain/case.ts'
import { groupByEach } from '../../domain/group-by.ts'
import { canonicalJson } from '../../domain/json.ts'
import type { SuiteChange } from '../../domain/result.ts'
import { listNames, plural } from '../../domain/text.ts'
import { pathMatcher, portablePath } from '../selection/path-matcher.ts'
import { without } from './edit.ts'
import type { Version } from './stored-cases.ts'

interface Rule {
  paths: string[]
  ids: string[]
}

/** Trying each glob is quadratic, and so many edited ones are a new suite rather than a change. */
const MOST_GLOBS = 300

/**
 * Where a change of some path now selects fewer cases. Reading that off the rules would go wrong, as even a new rule
 * narrows: its paths selected everything before. So each edited glob is tried as a path on both versions.
 */
export function selectionChanges(before: Version, after: Version): SuiteChange[] {
  const [oldRules, newRules] = [rulesOf(before), rulesOf(after)]
  const globs = editedGlobs(before, oldRules, after, newRules).slice(0, MOST_GLOBS)
  const dropped = without(before.snapshot.always, after.snapshot.always)
  const changes =
    dropped.length > 0 ? [narrowed(`The slice ${listNames(dropped)} no longer runs on every change.`)] : []
  if (globs.length === 0) return changes

  const [selectedBefore, selectedAfter] = [selector(before, oldRules), selector(after, newRules)]
  const globsByLoss = new Map<string, string[]>()
  for (const glob of globs) {
    const kept = selectedAfter(glob)
    const lost = without(selectedBefore(glob), kept).filter((id) => after.cases.has(id))
    if (lost.length === 0) continue
    const loss =
      kept.length === 0
        ? 'selects nothing now'
        : `no longer selects ${plural(lost.length, 'case')} (${listNames(lost)})`
    globsByLoss.set(loss, [...(globsByLoss.get(loss) ?? []), glob])
  }
  return [...changes, ...[...globsByLoss].map(([loss, paths]) => narrowed(describe(paths, loss, after)))]
}

function narrowed(message: string): SuiteChange {
  return { kind: 'selection_narrowed', weakens: true, message }
}

function describe(paths: string[], loss: string, { snapshot }: Version): string {
  if (paths.includes('**') && !snapshot.scope.includes('**'))
    return `A change outside ${listNames(snapshot.scope)} ${loss}.`
  return `A change in ${listNames(paths)} ${loss}.`
}

function rulesOf({ snapshot, cases }: Version): Rule[] {
  const all = [...cases.values()]
  const fromSelect = snapshot.select.map(({ paths, slices, cases: ids }) => ({
    paths,
    ids: all
      .filter((one) => ids.includes(one.id) || [ALL, ...one.profile.slices].some((slice) => slices.includes(slice)))
      .map(({ id }) => id),
  }))
  const byPaths = groupByEach(all, ({ profile }) => (profile.paths.length > 0 ? [canonicalJson(profile.paths)] : []))
  const fromCases = [...byPaths.values()].map((members) => ({
    paths: members[0]!.profile.paths,
    ids: members.map(({ id }) => id),
  }))
  return [...fromSelect, ...fromCases]
}

function editedGlobs(before: Version, oldRules: Rule[], after: Version, newRules: Rule[]): string[] {
  const oneSided = (a: string[], b: string[]): string[] => [...without(a, b), ...without(b, a)]
  const rules = oneSided(oldRules.map(canonicalJson), newRules.map(canonicalJson))
  const globs = [
    ...oneSided(before.snapshot.ignore, after.snapshot.ignore),
    ...oneSided(before.snapshot.scope, after.snapshot.scope),
    ...rules.flatMap((rule) => (JSON.parse(rule) as Rule).paths),
  ]
  return [...new Set(globs.map((glob) => portablePath(glob.replace(/^!/, ''))))]
}

/** The ids that a path selects, as far as globs decide it. */
function selector({ snapshot, cases }: Version, rules: Rule[]): (glob: string) => string[] {
  const matchers = rules.map(({ paths, ids }) => ({ matches: pathMatcher(paths), ids }))
  const [isIgnored, isInScope] = [pathMatcher(snapshot.ignore), pathMatcher(snapshot.scope)]
  return (glob) => {
    const path = glob.endsWith('/') ? `${glob}**` : glob
    const matched = matchers.filter(({ matches }) => matches(path))
    if (matched.length > 0) return [...new Set(matched.flatMap(({ ids }) => ids))]
    return isIgnored(path) || !isInScope(path) ? [] : [...cases.keys()]
  }
}
