import type { BeforeAfter, CaseRow, SliceRow } from '../domain/decision.ts'
import type { Sample } from '../domain/excerpt.ts'
import type { KnownFinding } from '../domain/findings.ts'
import { factKeys } from '../facts/same-facts.ts'
import type { Comparison } from './comparison.ts'

type Difference = BeforeAfter['differs_in']

const MOST_PAIRS = 3
/** Reading the facts of a reply takes time, so the hint rests on the cases that fell furthest. */
const MOST_EXAMINED = 30
const FEWEST_FOR_A_HINT = 3
const CLUSTER_SHARE = 0.7

/** The words of `allowed_variation` that permit each difference. */
const PERMITTED_BY: Record<Difference, string[]> = {
  wording: ['wording', 'phrasing', 'length', 'language', 'tone', 'style', 'format', 'formatting'],
  facts: ['facts'],
  tools: ['tools', 'route'],
}

/** A few replies of the baseline beside today's, failures first, and what the failures have in common. */
export function beforeAfter(
  comparisons: readonly Comparison[],
  cases: readonly CaseRow[],
  slices: readonly SliceRow[],
): { pairs: BeforeAfter[]; hints: KnownFinding[] } {
  const candidates = comparisons
    .map((comparison, index) => ({ comparison, row: cases[index]! }))
    .filter(({ comparison }) => comparison.pooled?.samples.length && comparison.tally.samples.length > 0)
  const failures = candidates
    .map(({ comparison, row }) => ({ comparison, fall: fallOf(row) }))
    .filter(({ fall }) => fall > 0)
    .toSorted((a, b) => b.fall - a.fall)
    .slice(0, MOST_EXAMINED)
    .flatMap(({ comparison }) => failurePair(comparison) ?? [])

  const pairs = failures.slice(0, MOST_PAIRS)
  for (const { comparison, row } of candidates) {
    if (pairs.length === MOST_PAIRS) break
    const pair = pairs.some(({ case_id }) => case_id === row.id) ? undefined : changedPair(comparison)
    if (pair) pairs.push(pair)
  }

  // Some cases fall by chance in every job, and need no explanation.
  const matters = slices.some(({ status }) => status === 'regressed') || candidates.some(({ row }) => standsOut(row))
  return { pairs, hints: matters ? variationHint(failures) : [] }
}

/** Whether the failing replies mostly differ from passing ones in wording, or mostly in substance. */
function variationHint(failures: readonly BeforeAfter[]): KnownFinding[] {
  const examined = failures.length
  if (examined < FEWEST_FOR_A_HINT) return []
  const inWording = failures.filter(({ differs_in, allowed }) => differs_in === 'wording' && allowed).length
  const inSubstance = failures.filter(({ differs_in, allowed }) => differs_in !== 'wording' && !allowed).length
  if (inWording >= CLUSTER_SHARE * examined) return [{ kind: 'failures_in_wording', count: inWording, examined }]
  return inSubstance < CLUSTER_SHARE * examined ? [] : [{ kind: 'failures_in_substance', count: inSubstance, examined }]
}

function standsOut({ properties }: CaseRow): boolean {
  return Object.values(properties).some(({ status, blocks }) => blocks || status === 'regressed')
}

/** The case's largest drop. One that blocks or regressed ranks above any other. */
function fallOf(row: CaseRow): number {
  const drops = Object.values(row.properties).map(({ baseline, passed, runs }) => {
    return baseline && runs > 0 ? baseline.passed / baseline.runs - passed / runs : 0
  })
  return Math.max(0, ...drops) + Number(standsOut(row))
}

function failurePair(comparison: Comparison): BeforeAfter | undefined {
  const passing = comparison.pooled!.samples.filter(({ passed }) => passed)
  return pairOf(
    comparison,
    passing,
    comparison.tally.samples.find(({ passed }) => !passed),
  )
}

function changedPair(comparison: Comparison): BeforeAfter | undefined {
  const known = comparison.pooled!.samples
  const isKnown = (sample: Sample): boolean =>
    known.some((old) => old.output === sample.output && sameRoute(old, sample))
  return pairOf(
    comparison,
    known,
    comparison.tally.samples.find((sample) => !isKnown(sample)),
  )
}

/** Sets `after` beside the old reply that is most like it, so that what always varied is not taken for the change. */
function pairOf({ tally }: Comparison, old: readonly Sample[], after: Sample | undefined): BeforeAfter | undefined {
  if (!after || !old[0]) return undefined
  const facts = substanceOf(after.output)
  const onSameRoute = old.filter((sample) => sameRoute(sample, after))
  const withSameFacts = onSameRoute.find((sample) => substanceOf(sample.output) === facts)
  const inSubstance = onSameRoute.length > 0 ? 'facts' : 'tools'
  const difference = withSameFacts ? 'wording' : inSubstance
  return {
    case_id: tally.case.id,
    before: withSameFacts ?? onSameRoute[0] ?? old[0],
    after,
    differs_in: difference,
    allowed: tally.case.allowed_variation.some((word) => PERMITTED_BY[difference].includes(word)),
  }
}

/** A single word, such as a label or `true`, and a JSON document have no wording: all of them is substance. */
function substanceOf(output: string): string {
  const text = output.trim()
  if (/^[{[]/.test(text)) return text.replaceAll(/\s+/g, '')
  return /^[\w-]*$/.test(text) ? text.toLowerCase() : JSON.stringify(factKeys(text))
}

function sameRoute(a: Sample, b: Sample): boolean {
  return JSON.stringify(a.route ?? []) === JSON.stringify(b.route ?? [])
}
