import type { Reason } from '../../domain/decision.ts'
import type { Notice } from '../../domain/notice.ts'
import type { Result } from '../../domain/result.ts'
import { formatCount, plural } from '../../domain/text.ts'
import type { Digest } from '../digest.ts'
import { dollars, name } from './figures.ts'
import { placementOf } from './findings.ts'

const MOST_CAVEATS = 4

/** What limits the trust that the verdict deserves. It stands directly under the headline. */
export function caveatsOf(digest: Digest): string[] {
  const { result } = digest
  return [
    missingBaseline(digest),
    ...caveatNotices(result).map(sentenceOf),
    result.accepted_by === undefined
      ? ''
      : `Accepted by ${result.origin.run_url ? 'the label ' : ''}${name(result.accepted_by)}, which lets through the regressions that were shown when it was given, and never an invariant.`,
  ].filter(Boolean)
}

/** The warnings that the caveats do not tell in full. */
export function otherWarnings(result: Result): Notice[] {
  const told = new Set(caveatNotices(result))
  return result.warnings.filter(
    (notice) =>
      !isIn(notice, 'replies') && !isIn(notice, 'change') && (!told.has(notice) || notice.detail !== undefined),
  )
}

/** Whether the failures lie in the wording or in the substance, if the gate could tell. */
export function variationHint({ warnings }: Result): string {
  const hint = warnings.find((notice) => isIn(notice, 'replies'))
  return hint ? sentenceOf(hint) : ''
}

/** The causes of the verdict that no row shows. */
export function otherReasons(result: Result): Reason[] {
  return result.reasons.filter((reason) => reason.verdict === 'error' || !isIn(reason, 'rows'))
}

export function sentenceOf({ message, remedy }: Pick<Notice, 'message' | 'remedy'>): string {
  return remedy ? `${message} ${remedy}` : message
}

/** What the change does besides moving a rate, and what of it was spared its calls. */
export function deliberateChanges(digest: Digest): string[] {
  const told = digest.result.warnings.filter((notice) => isIn(notice, 'change')).map(sentenceOf)
  return [reshuffleSentence(digest), ...told, savings(digest)].filter(Boolean)
}

function reshuffleSentence({ result: { reshuffle, slices } }: Digest): string {
  if (!reshuffle) return ''
  const standsOut = slices.some(({ blocks }) => blocks)
    ? ', and a slice stands out even so'
    : ', and no slice stands out'
  return `${plural(reshuffle.worse.length, 'case')} got worse and ${formatCount(reshuffle.better.length)} got better${standsOut}.`
}

function savings({ result: { reuse, cases, spent }, base }: Digest): string {
  if (!reuse) return ''
  const { cases_as_base: asBase, cases_as_earlier_push: asEarlier } = reuse
  const of = (count: number): string => `${formatCount(count)} of ${plural(cases.length, 'case')}`
  const parts = [
    asBase > 0 && `${of(asBase)} sent the same requests as ${base}`,
    asEarlier > 0 && `${asBase > 0 ? formatCount(asEarlier) : `${of(asEarlier)} sent`} the same as an earlier push`,
  ].filter(Boolean)
  return `${parts.join(', and ') || `${plural(reuse.runs, 'run')} reused`}; ${plural(spent.calls, 'call')}.`
}

/** It would stand on every pull request of this suite, so it says nothing of this one. */
export function isStanding(notice: Notice): boolean {
  return isIn(notice, 'standing')
}

function isIn({ kind }: Pick<Notice, 'kind'>, place: ReturnType<typeof placementOf>['place']): boolean {
  return placementOf(kind).place === place
}

function caveatNotices({ warnings }: Result): Notice[] {
  const inPlace = (place: 'baseline' | 'top'): Notice[] => warnings.filter((notice) => isIn(notice, place))
  return [...inPlace('baseline'), ...inPlace('top')].slice(0, MOST_CAVEATS)
}

function missingBaseline({ result, compared }: Digest): string {
  if (result.job === 'baseline' || result.cases.length === 0 || compared) return ''
  if (result.reasons.some(({ kind }) => kind === 'uncompared')) return ''
  if (result.baseline) {
    const rated = result.slices.some((row) => row.enforced && row.runs > 0)
    return rated ? 'No rate was compared: these cases or their properties are new, or differ from the baseline.' : ''
  }
  // One may well exist. The reason says why it could not be had, and what to do.
  if (result.reasons.some((reason) => isIn(reason, 'baseline'))) return ''
  const inWorkflow = result.origin.run_url && !result.warnings.some(({ kind }) => kind === 'baseline_unsupported')
  const how = `Run ${inWorkflow ? 'this workflow' : '`passband baseline`'} on the base branch`
  const estimate = result.baseline_estimate
  const price = typeof estimate?.cost_usd === 'number' ? `about ${dollars(estimate.cost_usd)}` : 'cost unknown'
  const effort = estimate ? ` (${plural(estimate.runs, 'run')}, ${price})` : ''
  return `No baseline, so no rate was compared; invariants still block. ${how} to make one${effort}.`
}
