import { ALL } from '../../domain/case.ts'
import type { Reason } from '../../domain/decision.ts'
import type { Notice } from '../../domain/notice.ts'
import type { Result } from '../../domain/result.ts'
import { plural } from '../../domain/text.ts'
import type { Digest } from '../digest.ts'
import { dollars, name, names, points } from './figures.ts'

const ABOUT_BASELINE = /baseline|fingerprint/
/** The reports word these from the rows, with more detail than the notice has. */
const TOLD_BY_ROWS = new Set(['no_baseline', 'underpowered', 'inconclusive'])
const BLOCKS_TOLD_BY_ROWS = new Set(['violation', 'regression', 'case_regression', 'floor'])
const MOST_BASELINE_NOTICES = 3

/** What limits the trust that the verdict deserves. It stands directly under the headline. */
export function caveatsOf(digest: Digest): string[] {
  const { result } = digest
  return [
    missingBaseline(digest),
    ...baselineNotices(result).map(sentenceOf),
    result.job === 'check' ? thinEvidence(digest) : '',
    result.accepted_by === undefined
      ? ''
      : `Accepted by the label ${name(result.accepted_by)}, which lets regressed rates through, and never an invariant.`,
  ].filter(Boolean)
}

/** The warnings that no other part of a report tells. */
export function otherWarnings(result: Result): Notice[] {
  const told = new Set(baselineNotices(result))
  return result.warnings.filter((notice) => !TOLD_BY_ROWS.has(notice.kind) && !told.has(notice))
}

/** The causes of the verdict that no row shows. */
export function otherReasons(result: Result): Reason[] {
  return result.reasons.filter((reason) => reason.verdict === 'error' || !BLOCKS_TOLD_BY_ROWS.has(reason.kind))
}

export function sentenceOf({ message, remedy }: Pick<Notice, 'message' | 'remedy'>): string {
  return remedy ? `${message} ${remedy}` : message
}

function baselineNotices({ warnings }: Result): Notice[] {
  return warnings
    .filter(({ kind }) => ABOUT_BASELINE.test(kind) && !TOLD_BY_ROWS.has(kind))
    .slice(0, MOST_BASELINE_NOTICES)
}

function missingBaseline({ result, compared }: Digest): string {
  if (result.job === 'baseline' || result.cases.length === 0 || compared) return ''
  if (result.baseline) {
    const rated = result.slices.some((row) => row.enforced && row.runs > 0)
    return rated ? 'No rate was compared: these cases or their properties are new, or differ from the baseline.' : ''
  }
  const how = result.origin.run_url
    ? 'Run this workflow on the base branch'
    : 'Run `passband baseline` on the base branch'
  const estimate = result.baseline_estimate
  const price = typeof estimate?.cost_usd === 'number' ? `about ${dollars(estimate.cost_usd)}` : 'cost unknown'
  const effort = estimate ? ` (${plural(estimate.runs, 'run')}, ${price})` : ''
  return `No baseline, so no rate was compared; invariants still block. ${how} to make one${effort}.`
}

function thinEvidence({ still }: Digest): string {
  const weak = still.filter((row) => row.underpowered && row.status === 'steady')
  const remedy = 'More cases, or a higher `max_runs`, would sharpen the test.'
  const whole = weak.find((row) => row.slice === ALL)
  if (whole) {
    const limit = whole.detectable_drop === null ? 'no drop' : `no drop under ${points(whole.detectable_drop)} points`
    return `Thin evidence: this suite is underpowered, and could show ${limit}. ${remedy}`
  }
  if (weak.length === 0) return ''
  const slices = names(weak.map((row) => row.slice))
  return `Thin evidence: ${slices} ${weak.length === 1 ? 'is' : 'are'} underpowered, so a large drop there could go unseen. ${remedy}`
}
