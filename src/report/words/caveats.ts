import type { Reason } from '../../domain/decision.ts'
import type { Notice } from '../../domain/notice.ts'
import type { Result } from '../../domain/result.ts'
import { plural } from '../../domain/text.ts'
import type { Digest } from '../digest.ts'
import { dollars, name } from './figures.ts'

const ABOUT_BASELINE = /baseline|fingerprint/
/** Other warnings after which the verdict says less than it seems to. */
const CAVEAT_KINDS = new Set([
  'closed_early',
  'underpowered',
  'thin_floor',
  'budget_ended',
  'cached_runs',
  'unrun_excused',
  'nothing_enforced',
  'endpoint_not_started',
  'scripted_model',
  'exact_replay',
  'last_response_only',
  'other_checkout',
  'not_stored',
])
const HINT_KINDS = new Set(['failures_in_wording', 'failures_in_substance'])
const MOST_CAVEATS = 4
/** The reports word these from the rows, with more detail than the notice has. */
const BLOCKS_TOLD_BY_ROWS = new Set(['violation', 'regression', 'case_regression', 'floor'])

/** What limits the trust that the verdict deserves. It stands directly under the headline. */
export function caveatsOf(digest: Digest): string[] {
  const { result } = digest
  return [
    missingBaseline(digest),
    ...caveatNotices(result).map(sentenceOf),
    result.accepted_by === undefined
      ? ''
      : `Accepted by the label ${name(result.accepted_by)}, which lets regressed rates through, and never an invariant.`,
  ].filter(Boolean)
}

/** The warnings that the caveats do not tell in full. */
export function otherWarnings(result: Result): Notice[] {
  const told = new Set(caveatNotices(result))
  return result.warnings.filter(
    (notice) => !HINT_KINDS.has(notice.kind) && (!told.has(notice) || notice.detail !== undefined),
  )
}

/** Whether the failures lie in the wording or in the substance, if the gate could tell. */
export function variationHint({ warnings }: Result): string {
  const hint = warnings.find(({ kind }) => HINT_KINDS.has(kind))
  return hint ? sentenceOf(hint) : ''
}

/** The causes of the verdict that no row shows. */
export function otherReasons(result: Result): Reason[] {
  return result.reasons.filter((reason) => reason.verdict === 'error' || !BLOCKS_TOLD_BY_ROWS.has(reason.kind))
}

export function sentenceOf({ message, remedy }: Pick<Notice, 'message' | 'remedy'>): string {
  return remedy ? `${message} ${remedy}` : message
}

function caveatNotices({ warnings, verdict }: Result): Notice[] {
  // That a drop could go unseen casts doubt on a pass alone.
  const relevant = warnings.filter(({ kind }) => kind !== 'underpowered' || verdict === 'pass')
  const aboutBaseline = relevant.filter(({ kind }) => ABOUT_BASELINE.test(kind))
  return [...aboutBaseline, ...relevant.filter(({ kind }) => CAVEAT_KINDS.has(kind))].slice(0, MOST_CAVEATS)
}

function missingBaseline({ result, compared }: Digest): string {
  if (result.job === 'baseline' || result.cases.length === 0 || compared) return ''
  if (result.baseline) {
    const rated = result.slices.some((row) => row.enforced && row.runs > 0)
    return rated ? 'No rate was compared: these cases or their properties are new, or differ from the baseline.' : ''
  }
  // One may well exist. The reason says why it could not be had, and what to do.
  if (result.reasons.some(({ kind }) => kind.includes('baseline'))) return ''
  const inWorkflow = result.origin.run_url && !result.warnings.some(({ kind }) => kind === 'baseline_unsupported')
  const how = `Run ${inWorkflow ? 'this workflow' : '`passband baseline`'} on the base branch`
  const estimate = result.baseline_estimate
  const price = typeof estimate?.cost_usd === 'number' ? `about ${dollars(estimate.cost_usd)}` : 'cost unknown'
  const effort = estimate ? ` (${plural(estimate.runs, 'run')}, ${price})` : ''
  return `No baseline, so no rate was compared; invariants still block. ${how} to make one${effort}.`
}
