import { columns } from '../../report/terminal/lines.ts'
import type { Notice } from '../../domain/notice.ts'
import { clip, formatCount, plural } from '../../domain/text.ts'
import { yamlText } from '../../files/yaml-text.ts'
import { finePercent as percent, inPoints as points } from '../../report/words/figures.ts'
import type { Noise, PricedNoise } from '../noise.ts'

const LONGEST_NAME = 40

/** The measurement as text for a terminal. */
export function describeNoise(noise: Noise): string {
  const cost = noise.cost_usd === null ? 'an unknown cost' : dollars(noise.cost_usd)
  const notices = [
    ...noise.errors.map((one) => noticeText('Error', one)),
    ...noise.warnings.map((one) => noticeText('Warning', one)),
  ]
  const figures = noise.slices.length > 0 ? [ratesTable(noise), needsTable(noise), floorsText(noise)] : [NO_RATES]
  return [
    `${plural(noise.runs, 'run')} of the unchanged system, at ${cost} (seed ${noise.seed}).`,
    ...figures,
    ...notices,
  ].join('\n\n')
}

const NO_RATES = 'There is no rate to measure: no enforced distributional property was checked on any run.'

function ratesTable({ slices }: Noise): string {
  const rows = slices.map((row) => [
    nameOf(row),
    formatCount(row.cases),
    formatCount(row.flaky_cases),
    `${percent(row.rate)} (${formatCount(row.passed)}/${formatCount(row.runs)})`,
    `±${points(row.spread)}`,
    row.detectable_drop === null ? 'none' : points(row.detectable_drop),
  ])
  const header = ['slice', 'cases', 'flaky', 'pass rate', 'spread', 'smallest detectable drop']
  return `${columns([header, ...rows])}\nThe spread is the standard deviation of the rate from one unchanged job to the next.`
}

function needsTable({ slices, drop }: Noise): string {
  const price = ({ runs, cost_usd: cost }: NonNullable<PricedNoise['cost']>['job']): string =>
    runs === 0 ? 'recorded' : plural(runs, 'run') + (cost === null ? '' : `, ${dollars(cost)}`)
  const rows = slices.map((row) => {
    if (!row.needs || !row.cost)
      return [nameOf(row), '-', '-', row.rate < drop ? 'its rate is lower than that' : 'too few cases', '']
    const { max_runs: maxRuns, baseline_runs: baselineRuns } = row.needs
    return [nameOf(row), String(maxRuns), String(baselineRuns), price(row.cost.job), price(row.cost.pool)]
  })
  const header = ['slice', 'max_runs', 'baseline_runs', 'a job at most', 'the pool, once']
  return `To catch a drop of ${points(drop)} nine times in ten:\n${columns([header, ...rows])}`
}

function floorsText({ slices }: Noise): string {
  const floors = slices.filter(({ floor }) => floor > 0).map(({ slice, floor }) => [slice, floor] as const)
  if (floors.length === 0) return 'No floor is safe: by chance alone, any of these slices may fail all its first runs.'
  return `Floors that the unchanged system keeps, to paste into the suite:\n${yamlText({ gate: { floors: Object.fromEntries(floors) } }).trimEnd()}`
}

function nameOf({ slice }: PricedNoise): string {
  return clip(slice.replaceAll(/\s+/g, ' '), LONGEST_NAME)
}

function dollars(amount: number): string {
  return amount > 0 && amount < 0.01 ? 'under $0.01' : `$${amount.toFixed(2)}`
}

function noticeText(label: string, { message, detail, remedy }: Notice): string {
  const more = [detail, remedy].flatMap((text) => text?.split('\n') ?? [])
  return [`${label}: ${message}`, ...more.map((line) => `  ${line}`)].join('\n')
}
