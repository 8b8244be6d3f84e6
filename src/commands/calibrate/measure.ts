import type { Host } from '../../domain/host.ts'
import { asText } from '../../domain/json.ts'
import type { Notice } from '../../domain/notice.ts'
import { isInvariant, type Property } from '../../domain/property.ts'
import type { Status } from '../../domain/run.ts'
import type { Suite } from '../../domain/suite.ts'
import { clip, code, plural } from '../../domain/text.ts'
import { flipsWarning } from '../../oracles/meaning/flips-warning.ts'
import { judge } from '../../oracles/meaning/judge.ts'
import { similar } from '../../oracles/meaning/similar.ts'
import type { Redactor } from '../../redaction/redactor.ts'
import { binomialAtMost } from '../../stats/binomial.ts'
import { mean } from '../../stats/describe.ts'
import { rankTest } from '../../stats/rank-test.ts'
import { agreementByKind, agreementOf, selfConsistencyOf, type Tried } from './agreement.ts'
import {
  type Calibration,
  CALIBRATION_FORMAT,
  type Disagreement,
  type LengthBias,
  type PositionBias,
} from './calibration.ts'
import type { Labelled } from './read-labels.ts'
import { thresholdOf } from './threshold.ts'
import { openTrials, type Trial, type Trials } from './try-oracle.ts'

export interface Measuring {
  repeats: number
  /** Whether a judge is also asked with the documents reversed. */
  reorder: boolean
  redactor: Redactor
}

const LONGEST_TEXT = 600

/** Embeddings are the same every time, so only a model that answers is asked again. */
export function canFlip({ oracle, models = [] }: Property): boolean {
  return models.length > Number(oracle === similar.name)
}

/** Holds a property against labelled replies. */
export async function measure(
  suite: Suite,
  property: Property,
  items: Labelled[],
  { repeats, reorder, redactor }: Measuring,
  host: Host,
): Promise<Calibration> {
  const trials = await openTrials(suite, property, items[0]!.case, host)
  try {
    const rounds: Trial[][] = []
    while (rounds.length < repeats) rounds.push(await trials.of(items, `calibration of ${property.id}`))
    const tried = items.map((item, at): Tried => ({ ...item, ...rounds[0]![at]! }))
    const scored = tried
      .filter(({ readings, outcome }) => readings[0]?.score !== undefined && outcome.status !== 'error')
      .map(({ readings, label }) => ({
        score: mean(readings.flatMap(({ score }) => score ?? [])),
        shouldMatch: (label === 'pass') !== property.forbidden,
      }))
    const calibration: Calibration = {
      format: CALIBRATION_FORMAT,
      property: property.id,
      oracle: property.oracle,
      models: (property.models ?? []).map((name) => suite.models[name]!.model),
      ...agreementOf(tried),
      min_agreement: property.calibration?.min_agreement,
      kinds: agreementByKind(tried),
      self_consistency: selfConsistencyOf(items, rounds),
      position_bias: positionBiasOf(tried, property.forbidden),
      document_order: reorder && property.oracle === judge.name ? await documentOrderOf(tried, trials) : undefined,
      length_bias: lengthBiasOf(tried),
      threshold: thresholdOf(scored),
      usage: trials.usage(),
      disagreements: tried.flatMap((one) => disagreementOf(one, redactor) ?? []),
      warnings: [],
    }
    return { ...calibration, warnings: warningsOf(calibration, property) }
  } finally {
    await trials.close()
  }
}

async function documentOrderOf(tried: Tried[], trials: Trials): Promise<Calibration['document_order']> {
  const reversed = tried.flatMap((one) => {
    const context = (one.runs[0]!.context ?? one.case.context ?? []).toReversed()
    return context.length > 1 && one.outcome.status !== 'error'
      ? [{ ...one, runs: [{ ...one.runs[0]!, context }] }]
      : []
  })
  const again = await trials.of(reversed, 'documents reversed')
  const changes = again.flatMap(({ outcome: { status } }, at) =>
    status === 'error' ? [] : [status !== reversed[at]!.outcome.status],
  )
  return changes.length > 0 ? { items: changes.length, changed: changes.filter(Boolean).length } : undefined
}

function disagreementOf({ label, outcome, place, id, runs }: Tried, redactor: Redactor): Disagreement | undefined {
  if (outcome.status === label) return undefined
  const shown = (text = ''): string => clip(redactor.text(text), LONGEST_TEXT)
  return {
    type: ({ error: 'error', fail: 'false_accusation', pass: 'miss' } as const)[outcome.status],
    line: place.line,
    id,
    output: shown(asText(runs[0]!.output)),
    evidence: shown(outcome.evidence) || undefined,
    detail: shown(outcome.detail) || undefined,
  }
}

function warningsOf({ labelled, self_consistency: steadiness }: Calibration, property: Property): Notice[] {
  const warnings: Notice[] = []
  if (steadiness?.flips && isInvariant(property)) warnings.push(flipsInLabels(property, steadiness.flips))
  if (labelled.pass === 0 || labelled.fail === 0) {
    warnings.push({
      kind: 'one_sided_labels',
      property: property.id,
      message: `The labels of ${code(property.id)} are all the same, so an oracle that never looks would agree with them.`,
      remedy: 'Label replies that should pass, and replies that should fail.',
    })
  }
  return warnings
}

export function flipsInLabels({ id }: Property, flips: number): Notice {
  return flipsWarning(id, `on ${plural(flips, 'labelled reply', 'labelled replies')} when asked again`)
}

const LEVEL = 0.05

function positionBiasOf(tried: Tried[], forbidden: boolean): PositionBias | undefined {
  const pairs = tried.flatMap(({ label, readings }) => {
    const orders = readings.at(-1)?.orders
    return orders ? [{ orders, shouldMatch: (label === 'pass') !== forbidden }] : []
  })
  if (pairs.length === 0) return undefined
  const picked = (first: string, second: string): number =>
    pairs.filter(({ orders }) => orders[0]?.pick === first && orders[1]?.pick === second).length
  const correct = (order: number): number =>
    pairs.filter(({ orders, shouldMatch }) => orders[order]?.matches === shouldMatch).length
  const [first, second] = [picked('first', 'first'), picked('second', 'second')]
  // The sign test: a judge with no bias that contradicts itself does so toward either place alike.
  const pValue = Math.min(1, 2 * binomialAtMost(Math.min(first, second), first + second, 0.5))
  const leaning = first > second ? 'first' : 'second'
  return {
    pairs: pairs.length,
    correct: [correct(0), correct(1)],
    same_both_orders: picked('first', 'second') + picked('second', 'first') + picked('tie', 'tie'),
    always_first: first,
    always_second: second,
    unanswered: pairs.filter(({ orders }) => orders.includes(undefined)).length,
    favours: pValue <= LEVEL ? leaning : null,
    p_value: pValue,
  }
}

/** Lengths are ranked within each label, so an oracle is not blamed where the good replies really are the longer. */
function lengthBiasOf(tried: Tried[]): LengthBias {
  const lengths = (label: Status, status: Status): number[] =>
    tried.filter((one) => one.label === label && one.outcome.status === status).map(lengthOf)
  const labels = ['pass', 'fail'] as const
  const { higher, lower } = rankTest(
    labels.map((label) => ({ base: lengths(label, 'fail'), head: lengths(label, 'pass') })),
  )
  const pValue = Math.min(1, 2 * Math.min(higher, lower))
  const leaning = higher < lower ? 'longer' : 'shorter'
  return { favours: pValue <= LEVEL ? leaning : null, p_value: pValue }
}

function lengthOf({ runs, readings }: Tried): number {
  return readings.at(-1)?.longerBy ?? asText(runs[0]!.output).length
}
