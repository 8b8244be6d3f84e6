import type { Notice } from '../../domain/notice.ts'
import type { Tally } from '../../domain/tally.ts'
import { listNames, plural } from '../../domain/text.ts'

/** Fewer shared failures, or all in one or two cases, may well be a coincidence. */
const FEWEST_FAILURES = 5
const FEWEST_CASES = 3
const MOST_GROUPS = 3

interface History {
  /** The runs on which the property failed, each by its place in the job. */
  failedOn: number[]
  cases: Set<Tally>
  hasPassed: boolean
}

/** Properties that failed on exactly the same runs: they may measure one thing twice. */
export function failingTogether(tallies: readonly Tally[]): Notice[] {
  const groups = new Map<string, { ids: string[]; history: History }>()
  for (const [id, history] of historiesOf(tallies)) {
    if (!history.hasPassed || history.failedOn.length < FEWEST_FAILURES || history.cases.size < FEWEST_CASES) continue
    const key = history.failedOn.join()
    groups.set(key, { ids: [...(groups.get(key)?.ids ?? []), id], history })
  }
  return [...groups.values()]
    .filter(({ ids }) => ids.length > 1)
    .slice(0, MOST_GROUPS)
    .map(({ ids, history }) => ({
      kind: 'fail_together',
      message: `${listNames(ids)} always fail together: on the same ${plural(history.failedOn.length, 'run')}, in ${plural(history.cases.size, 'case')}.`,
      remedy: 'Look for one cause. If they measure the same thing, keep one: each test takes power from the others.',
    }))
}

function historiesOf(tallies: readonly Tally[]): Map<string, History> {
  const histories = new Map<string, History>()
  let earlierRuns = 0
  for (const tally of tallies) {
    for (const { id } of tally.case.properties) {
      const history = histories.get(id) ?? { failedOn: [], cases: new Set(), hasPassed: false }
      histories.set(id, history)
      tally.runs.forEach(({ error, outcomes }, index) => {
        // A crash fails every property at once, which says nothing about them.
        if (error) return
        if (outcomes[id] === 'pass') history.hasPassed = true
        if (outcomes[id] !== 'fail') return
        history.failedOn.push(earlierRuns + index)
        history.cases.add(tally)
      })
    }
    earlierRuns += tally.runs.length
  }
  return histories
}
