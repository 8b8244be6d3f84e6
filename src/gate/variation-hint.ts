import type { BeforeAfter } from '../domain/decision.ts'
import type { Notice } from '../domain/notice.ts'
import { formatCount } from '../domain/text.ts'

const FEWEST_FOR_A_HINT = 3
const CLUSTER_SHARE = 0.7

/** Whether the failing replies mostly differ from passing ones in wording, or mostly in substance. */
export function variationHint(failures: readonly BeforeAfter[]): Notice[] {
  if (failures.length < FEWEST_FOR_A_HINT) return []
  const inWording = failures.filter(({ differs_in, allowed }) => differs_in === 'wording' && allowed).length
  const inSubstance = failures.filter(({ differs_in, allowed }) => differs_in !== 'wording' && !allowed).length
  const among = (count: number): string =>
    `In ${count === failures.length ? 'all' : formatCount(count)} of the ${failures.length} cases that fell furthest`
  if (inWording >= CLUSTER_SHARE * failures.length) {
    return [
      {
        kind: 'failures_in_wording',
        message: `${among(inWording)}, the failing reply has the same figures, dates and tools as one that passed.`,
        remedy:
          '`allowed_variation` permits other wording there: read a pair, and loosen the property if it is too strict.',
      },
    ]
  }
  if (inSubstance < CLUSTER_SHARE * failures.length) return []
  return [
    {
      kind: 'failures_in_substance',
      message: `${among(inSubstance)}, the failing reply states other facts or calls other tools than those that passed.`,
      remedy: 'The behaviour has changed, and not just its wording: look at the change before loosening a property.',
    },
  ]
}
