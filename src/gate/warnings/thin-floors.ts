import type { Notice } from '../../domain/notice.ts'
import { code, plural } from '../../domain/text.ts'
import { caseFloors } from '../rows/floor-rows.ts'
import type { Standing } from '../standing.ts'
import { testNames } from '../wording.ts'

/** `require: 18/20` is met by 3 of 3, which is all that a short recording or a run of errors may leave. */
export function thinFloors({ comparisons }: Standing): Notice[] {
  const thin = comparisons.flatMap((comparison) =>
    caseFloors(comparison, true).filter(({ property, runs }) => {
      const asked = comparison.tally.case.properties.find(({ id }) => id === property)?.require?.runs ?? 0
      return runs < asked
    }),
  )
  const [first] = thin
  if (!first) return []
  return [
    {
      kind: 'thin_floor',
      message: `The floor of ${testNames(thin)} was judged by its share, on fewer runs than it asks for: ${plural(first.runs, 'run')} for ${code(first.text)}.`,
      remedy: 'Record more runs, or mend the errors that kept runs out of the rate.',
      case_id: first.case_id,
      property: first.property,
    },
  ]
}
