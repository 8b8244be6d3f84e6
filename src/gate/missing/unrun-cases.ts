import { groupBy } from '../../domain/group-by.ts'
import type { Notice } from '../../domain/notice.ts'
import type { Tally } from '../../domain/tally.ts'
import { formatCount, plural } from '../../domain/text.ts'
import { hasCompletedRun } from '../outcomes.ts'
import { firstRuns, isRecorded } from '../planned-runs.ts'
import type { Ending } from '../standing.ts'
import { faultText, idsOf } from './wording.ts'

type Cause = 'budget' | 'unrecorded' | 'unavailable' | 'transient' | 'crash' | 'unrun'

/** The cases with no completed run: one notice for each cause. */
export function unrunCases(tallies: readonly Tally[], { budgetEnded }: Ending): Notice[] {
  const unrun = tallies.filter((tally) => !hasCompletedRun(tally))
  const groups = groupBy(unrun, (tally) => causeOf(tally, budgetEnded))
  return Array.from(groups, ([cause, group]) => {
    const { kind = 'no_completed_run', why, remedy } = wordingOf(cause, tallies)
    const message = `${plural(group.length, 'case')} ${why}: ${idsOf(group)}.`
    return { kind, message, remedy, detail: faultText(group[0]), case_id: group[0].case.id }
  })
}

export function excusedCases(excused: readonly Tally[]): Notice[] {
  if (excused.length === 0) return []
  return [
    {
      kind: 'unrun_excused',
      message: `${plural(excused.length, 'case')} could not run, and a maintainer accepted that: ${idsOf(excused)}.`,
      remedy: 'Nothing is known of them. Read the job on the base branch after the merge.',
    },
  ]
}

export function wasUnavailable({ runs, case: testCase }: Tally): boolean {
  if (runs.length === 0) return testCase.missing_variables.length > 0
  return runs.every(({ error }) => error === 'unavailable')
}

function causeOf(tally: Tally, budgetEnded: boolean): Cause {
  if (wasUnavailable(tally)) return 'unavailable'
  if (tally.runs.length > 0) return tally.runs.some(({ error }) => error === 'crash') ? 'crash' : 'transient'
  if (isRecorded(tally.case)) return 'unrecorded'
  return budgetEnded ? 'budget' : 'unrun'
}

interface Wording {
  kind?: string
  why: string
  remedy: string
}

function wordingOf(cause: Cause, tallies: readonly Tally[]): Wording {
  const needed = tallies.reduce((sum, tally) => sum + (isRecorded(tally.case) ? 0 : firstRuns(tally)), 0)
  const wordings: Record<Cause, Wording> = {
    budget: {
      kind: 'budget_too_small',
      why: 'got no run before the budget ended',
      remedy: `Raise \`budget\` to cover the ${formatCount(needed)} first runs, or give costly cases \`tier: scheduled\`.`,
    },
    unrecorded: {
      why: 'had no line in the recording',
      remedy: 'Add a line with the `case_id` of each, or remove the case.',
    },
    unavailable: {
      kind: 'unavailable',
      why: 'could not run here',
      remedy: 'Give the job the variables or the recording that they need.',
    },
    transient: {
      why: 'never got an answer, even with retries',
      remedy: 'Re-run the job when the service is back, or lower `target.concurrency` or set `target.rate_limit`.',
    },
    crash: { why: 'crashed on every run', remedy: 'Mend the fault. `passband run --case ID` shows it for one case.' },
    unrun: { why: 'got no run', remedy: 'Re-run the job.' },
  }
  return wordings[cause]
}
