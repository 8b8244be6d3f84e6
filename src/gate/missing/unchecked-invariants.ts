import type { Notice } from '../../domain/notice.ts'
import { ownValue } from '../../domain/own-value.ts'
import { isInvariant, type Property } from '../../domain/property.ts'
import type { Tally } from '../../domain/tally.ts'
import { listNames, plural } from '../../domain/text.ts'
import { hasCompletedRun } from '../outcomes.ts'
import { errorEvidence, idsOf } from './wording.ts'

/** One completed run on which an invariant could not be checked is enough: it might have been violated there. */
export function uncheckedInvariants(tallies: readonly Tally[]): Notice[] {
  const unchecked = tallies.flatMap((tally) =>
    tally.case.properties.filter((one) => isInvariant(one) && isUnchecked(tally, one)).map(({ id }) => ({ tally, id })),
  )
  const [first] = unchecked
  if (!first) return []
  const ids = [...new Set(unchecked.map(({ id }) => id))]
  const cases = [...new Set(unchecked.map(({ tally }) => tally))]
  const subject = `The blocking ${ids.length === 1 ? 'property' : 'properties'} ${listNames(ids)}`
  return [
    {
      kind: 'unchecked_invariant',
      message: `${subject} could not be checked in ${plural(cases.length, 'case')}: ${idsOf(cases)}.`,
      remedy: 'Mend each cause that is shown. If a model was down, re-run the job when it is back.',
      detail: errorEvidence(first.tally, first.id),
      case_id: first.tally.case.id,
      property: first.id,
    },
  ]
}

function isUnchecked(tally: Tally, { id, scope }: Property): boolean {
  if (scope === 'case') return hasCompletedRun(tally) && (ownValue(tally.caseOutcomes, id) ?? 'error') === 'error'
  return tally.runs.some(({ error, outcomes }) => {
    const status = outcomes[id]
    if (error || status === 'pass' || status === 'fail') return false
    // A judge is skipped on a run that has a violation already.
    return status === 'error' || !tally.case.properties.some((one) => isInvariant(one) && outcomes[one.id] === 'fail')
  })
}
