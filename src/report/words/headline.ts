import { ALL } from '../../domain/case.ts'
import type { CaseRow, SliceRow } from '../../domain/decision.ts'
import { formatCount, plural } from '../../domain/text.ts'
import { type Check, type Digest, uncomparedFailures } from '../digest.ts'
import { placementOf } from './findings.ts'

export type Tone = 'pass' | 'warn' | 'block' | 'error'

/** The verdict and its cause. It holds counts and no names, so it is safe wherever it is put. */
export interface Headline {
  tone: Tone
  verdict: string
  cause: string
}

export function headlineOf(digest: Digest): Headline {
  const { result } = digest
  const headline = verdictOf(digest)
  if (result.job !== 'baseline') return headline
  const verdict = result.pool?.stored === false ? 'No baseline stored' : 'Baseline recorded'
  return { ...headline, verdict }
}

/** The slices that regressed. `all` is left out when a part of it explains the fall. */
export function regressedSlices(rows: readonly SliceRow[], blocks: boolean): string[] {
  const regressed = rows.filter((row) => row.status === 'regressed' && row.enforced && row.blocks === blocks)
  const slices = [...new Set(regressed.map((row) => row.slice))]
  return slices.length > 1 ? slices.filter((slice) => slice !== ALL) : slices
}

export function caseIds(checks: readonly Check[]): string[] {
  return [...new Set(checks.map(({ row }) => row.id))]
}

function verdictOf(digest: Digest): Headline {
  const { result } = digest
  if (result.verdict === 'block') {
    const causes = [...findings(digest, true), ...counted(digest.missedFloors.length, 'floor', 'missed')]
    return { tone: 'block', verdict: 'Blocked', cause: causes.join(', ') || 'see the reasons below' }
  }
  if (result.verdict === 'error') return { tone: 'error', verdict: 'Could not decide', cause: errorCause(digest) }
  if (result.cases.length === 0) return { tone: 'pass', verdict: 'Passed', cause: 'no case needed to run' }
  const moves = result.reshuffle ? ['the change moves cases both ways'] : findings(digest, false)
  const warnings = [...moves, ...doubts(digest)]
  if (warnings.length > 0) return { tone: 'warn', verdict: 'Passed with warnings', cause: warnings.join(', ') }
  return { tone: 'pass', verdict: 'Passed', cause: assurances(digest).join(', ') || 'nothing blocks' }
}

function findings(digest: Digest, blocks: boolean): string[] {
  const groups = digest.groups.filter((group) => group.blocks === blocks)
  const violations = groups.flatMap((group) => group.violations)
  const violators = new Set(violations.map((violation) => violation.case_id)).size
  const slices = regressedSlices(digest.moved, blocks)
  const metrics = new Set(digest.movedMetrics.filter((row) => row.blocks === blocks).map((row) => row.metric))
  const cases = caseIds(digest.regressedCases.filter(({ counts }) => (counts.blocks ?? false) === blocks))
  return [
    ...(blocks
      ? counted(groups.length, 'invariant', violators > 1 ? `violated in ${plural(violators, 'case')}` : 'violated')
      : counted(violations.length, 'known violation', 'excused')),
    ...(slices[0] === ALL ? ['the overall rate regressed'] : counted(slices.length, 'slice', 'regressed')),
    ...counted(cases.length, 'case', 'regressed'),
    ...counted(metrics.size, 'metric', 'regressed'),
  ]
}

function doubts(digest: Digest): string[] {
  const { result, moved, missedFloors } = digest
  const failingNew = caseIds(uncomparedFailures(digest)).length
  const slices = (rows: readonly SliceRow[], status: string): number =>
    new Set(rows.filter((row) => row.enforced && row.status === status).map((row) => row.slice)).size
  const unrun = result.cases.filter(couldNotRun)
  const errors = unrun.reduce((left, row) => left - row.errors, result.errors)
  return [
    ...counted(slices(moved, 'inconclusive'), 'slice', 'inconclusive'),
    ...counted(slices(moved, 'below_min_drop'), 'slice', 'fell slightly'),
    ...counted(slices(result.pool?.erosion ?? [], 'regressed'), 'slice', 'eroded'),
    ...counted(missedFloors.length, 'floor', 'missed'),
    ...counted(failingNew, 'case', 'failed with nothing to compare'),
    ...counted(errors, 'run', 'ended in error'),
    ...counted(unrun.length, 'case', 'did not run'),
    ...(result.earlier_violations?.length ? ['an earlier attempt violated an invariant'] : []),
    ...(result.suite_changes.some((change) => change.weakens) ? ['the suite was weakened'] : []),
  ]
}

function assurances({ result, compared }: Digest): string[] {
  const guarded = result.properties.some((row) => row.severity === 'blocking' && row.enforced)
  const rated = result.properties.some((row) => row.severity === 'distributional' && row.enforced)
  const rates = result.job === 'baseline' ? 'rates measured' : 'rates not compared'
  return [
    ...(guarded ? ['no invariant violated'] : []),
    ...(rated ? [compared ? 'no regression detected' : rates] : []),
  ]
}

function errorCause({ result }: Digest): string {
  const cause = placementOf(result.reasons.find((reason) => reason.verdict === 'error')?.kind).cause
  if (cause !== undefined) return typeof cause === 'string' ? cause : cause(result)
  const unrun = result.cases.filter(couldNotRun).length
  if (unrun > 0) return `${plural(unrun, 'case')} could not run`
  if (result.errors > 0) return `${formatCount(result.errors)} of ${plural(result.runs, 'run')} ended in error`
  return 'the evidence is incomplete'
}

function couldNotRun({ runs, errors, fault }: CaseRow): boolean {
  return runs === 0 || (errors === runs && fault?.error?.kind === 'unavailable')
}

function counted(count: number, noun: string, verb: string): string[] {
  return count === 0 ? [] : [`${plural(count, noun)} ${verb}`]
}
