import type { Result } from '../../domain/result.ts'
import { formatCount, plural } from '../../domain/text.ts'
import { commit, cost, name } from './figures.ts'
import { selectedBy } from './selection.ts'

/** What was compared with what, and what it took. */
export function jobFacts(result: Result): string[] {
  const { suite, origin, spent } = result
  const cases =
    result.cases.length === suite.cases
      ? plural(suite.cases, 'case')
      : `${formatCount(result.cases.length)} of ${plural(suite.cases, 'case')}`
  return [
    `Suite ${name(suite.name)}${origin.key ? ` (${name(origin.key)})` : ''}`,
    commits(result),
    `${cases}${selectedBy(result.selection)}`,
    ...(result.runs > 0 ? [plural(result.runs, 'run'), cost(spent.cost_usd, spent.known_cost_usd)] : []),
    (origin.attempt ?? 1) > 1 ? `attempt ${origin.attempt}` : '',
  ].filter(Boolean)
}

function commits({ origin, baseline, base_runs: baseRuns }: Result): string {
  const head = origin.commit ? commit(origin.commit) : ''
  const made = baseRuns && `${plural(baseRuns.runs, 'run')} of the base commit ${commit(baseRuns.commit)}`
  if (!baseline) return made ? `${head} against ${made}`.trim() : head
  const branch = baseline.branch ? name(baseline.branch) : 'the baseline'
  return `${head} against ${branch}${baseline.commit ? ` at ${commit(baseline.commit)}` : ''}${made ? `, and ${made}` : ''}`.trim()
}
