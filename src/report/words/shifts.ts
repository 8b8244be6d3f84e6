import { ALL } from '../../domain/case.ts'
import type { MetricRow, Shift } from '../../domain/decision.ts'
import { amount, capitalised, dollars, duration, fraction, name, percent } from './figures.ts'

interface Metric {
  noun: string
  /** The subject and verb, and the words for more and for less. */
  level: [subject: string, more: string, less: string]
  show(this: void, value: number): string
}

const METRICS = new Map<string, Metric>([
  [
    'output_chars',
    { noun: 'reply length', level: ['replies are', 'longer', 'shorter'], show: (n) => `${amount(n)} characters` },
  ],
  ['latency_ms', { noun: 'latency', level: ['replies are', 'slower', 'faster'], show: duration }],
  ['tokens', { noun: 'token use', level: ['runs use', 'more tokens', 'fewer tokens'], show: amount }],
  ['cost_usd', { noun: 'cost', level: ['runs cost', 'more', 'less'], show: dollars }],
  [
    'tool_calls',
    { noun: 'the number of tool calls', level: ['runs make', 'more tool calls', 'fewer tool calls'], show: amount },
  ],
])

export function shiftSentence(shift: Shift): string {
  const sentence = shift.kind === 'share' || shift.kind === 'new_category' ? categorical(shift) : numeric(shift)
  const placed = shift.slice === ALL ? capitalised(sentence) : `In ${name(shift.slice)}, ${sentence}`
  return shift.may_be_load ? `${placed} (perhaps only the load on the machine or the provider)` : placed
}

export function metricSentence({ metric, slice, limit, baseline, current }: MetricRow): string {
  const { show } = metricOf(metric)
  const most = limit.relative ? percent(limit.by) : show(limit.by)
  const moved = `${name(metric)} ${limit.way === 'rise' ? 'rose' : 'fell'} from ${show(baseline)} to ${show(current)}, and a ${limit.way} of ${most} blocks`
  return slice === ALL ? moved : `In ${name(slice)}, ${moved}`
}

export function metricValue(metric: string, value: number): string {
  return metricOf(metric).show(value)
}

function metricOf(metric: string): Metric {
  return METRICS.get(metric) ?? { noun: name(metric), level: [`${name(metric)} is`, 'higher', 'lower'], show: amount }
}

function numeric({ metric: id, kind, baseline, current }: Shift): string {
  const metric = metricOf(id)
  const values = `${metric.show(baseline).replace(' characters', '')} → ${metric.show(current)}`
  const rose = current > baseline
  if (kind === 'tail') return `the 95th percentile of ${metric.noun} ${rose ? 'rose' : 'fell'}: ${values}`
  if (kind === 'spread') return `${metric.noun} varies ${rose ? 'more' : 'less'} between runs: a spread of ${values}`
  const [subject, more, less] = metric.level
  const ratio = rose ? current / baseline : baseline / current
  const times = baseline > 0 && current > 0 && ratio >= 1.05 ? `${Number(ratio.toFixed(1))}× ` : ''
  return `${subject} ${times}${rose ? more : less}: ${values}`
}

function categorical({ metric, kind, category = '', baseline, current, counts }: Shift): string {
  const countsOn = (side: 'baseline' | 'current'): string =>
    counts ? ` (${fraction({ passed: counts[side].in_category, runs: counts[side].runs })})` : ''
  const before = kind === 'new_category' ? 'and never in the baseline' : `from ${percent(baseline)}`
  return `${categoryClause(metric, category)} in ${percent(current)} of runs${countsOn('current')}, ${before}${countsOn('baseline')}`
}

function categoryClause(metric: string, category: string): string {
  if (category === '(none)' && (metric === 'route' || metric === 'first_tool')) return 'no tool is called'
  if (metric === 'stopped_by') return `the reply is ended by ${name(category)}`
  if (metric === 'route') return `the route ${name(category)} is taken`
  if (metric === 'first_tool') return `${name(category)} is called first`
  if (metric === 'tool') return `${name(category)} is called`
  return `${name(metric)} is ${name(category)}`
}
