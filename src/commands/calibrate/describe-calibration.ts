import { clip, code, formatCount, plural } from '../../domain/text.ts'
import { dollars, percent } from '../../report/words/figures.ts'
import type { Interval } from '../../stats/counts.ts'
import type { Calibration, Disagreement, PositionBias } from './calibration.ts'

const MOST_LISTED = 10
const HEADINGS = {
  false_accusation: 'False accusations (labelled pass, and failed)',
  miss: 'Misses (labelled fail, and passed)',
  error: 'Errors (not checked, and no agreement)',
}

type Row = [name: string, text: string | undefined]

/** The measurement as text for a terminal. */
export function describeCalibration(calibration: Calibration): string {
  const { property, oracle, models, items, disagreements, warnings } = calibration
  const by = [oracle, ...models].join(', ')
  const rows = [...agreementRows(calibration), ...otherRows(calibration)].filter(([, text]) => text !== undefined)
  const width = Math.max(...rows.map(([name]) => name.length))
  return [
    `${code(property)} (${by}) against ${plural(items, 'label')}, with 95% intervals:`,
    rows.map(([name, text]) => `  ${name.padEnd(width)}  ${text}`).join('\n'),
    ...Object.entries(HEADINGS).flatMap(([type, heading]) =>
      listing(
        heading,
        disagreements.filter((one) => one.type === type),
      ),
    ),
    ...warnings.map(({ message, remedy }) => `Warning: ${message}\n  ${remedy}`),
  ].join('\n\n')
}

function between([low, high]: Interval, show = percent): string {
  return `${show(low)} to ${show(high)}`
}

function agreementRows(calibration: Calibration): Row[] {
  const { items, agreed, agreement, kappa, kappa_interval: interval, labelled, min_agreement: least } = calibration
  const fixed = (value: number): string => value.toFixed(2).replace('-0.00', '0.00')
  return [
    ['agreement', `${percent(agreement)} (${agreed}/${items}), ${between(calibration.agreement_interval)}`],
    ...calibration.kinds.map((row): Row => [`  ${clip(row.kind, 30)}`, `${row.agreed}/${row.items}`]),
    ['min_agreement', least === undefined ? undefined : `${percent(least)}: ${agreement >= least ? 'met' : 'missed'}`],
    ['kappa', kappa === null || !interval ? 'undefined' : `${fixed(kappa)}, ${between(interval, fixed)}`],
    ['false accusations', `${calibration.false_accusations} of ${labelled.pass} labelled pass`],
    ['misses', `${calibration.misses} of ${labelled.fail} labelled fail`],
    ['errors', calibration.errors > 0 ? formatCount(calibration.errors) : undefined],
  ]
}

function otherRows(calibration: Calibration): Row[] {
  const { self_consistency: steady, document_order: order, length_bias: length, threshold, usage } = calibration
  const favoured = length?.favours && `${length.favours} replies pass more often (p = ${length.p_value.toPrecision(2)})`
  return [
    [
      'self-consistency',
      steady &&
        `${percent(steady.share)}, ${between(steady.interval)}: ${steady.flips} of ${steady.items} flipped in ${steady.repeats} repeats`,
    ],
    ...positionRows(calibration.position_bias),
    ['document order', order && `${order.changed} of ${order.items} verdicts changed with the documents reversed`],
    ['length bias', favoured ?? 'none detected'],
    [
      'best threshold',
      threshold &&
        `min: ${threshold.best}, wrong on ${percent(threshold.error)}; held out ${percent(threshold.held_out_error)}, ${between(threshold.held_out_interval)}`,
    ],
    ['cost', usage && (usage.cost_usd === undefined ? 'unknown' : dollars(usage.cost_usd))],
  ]
}

function positionRows(bias: PositionBias | undefined): Row[] {
  if (!bias) return []
  const found = bias.favours
    ? `favours the ${bias.favours} place (p = ${bias.p_value.toPrecision(2)})`
    : 'none detected'
  return [
    ['both orders', `the same in ${bias.same_both_orders} of ${bias.pairs}; right in ${bias.correct.join(' and ')}`],
    ['position bias', `${found}: ${bias.always_first} always first, ${bias.always_second} always second`],
  ]
}

function listing(heading: string, found: Disagreement[]): string[] {
  if (found.length === 0) return []
  const lines = found.slice(0, MOST_LISTED).flatMap(({ line, id, output, evidence, detail }) => {
    const why = [evidence, detail].flatMap((text) => (text ? [`    ${clip(text.replaceAll(/\s+/g, ' '), 300)}`] : []))
    return [`  line ${line ?? '?'}${id ? ` (${id})` : ''}: ${code(clip(output, 100))}`, ...why]
  })
  const more = found.length > MOST_LISTED ? [`  … and ${found.length - MOST_LISTED} more in calibration.json`] : []
  return [[`${heading}:`, ...lines, ...more].join('\n')]
}
