import { clip, code, formatCount, plural } from '../domain/text.ts'
import { cost, percent } from '../report/words/figures.ts'
import type { Effort, Stop } from './lab.ts'
import type { Failures } from './outcomes.ts'

const STOPS: Record<Stop, string> = {
  interrupted: 'It was interrupted',
  runs: 'The budget of runs ended (`--budget` raises it)',
  usd: "The suite's budget in dollars ended",
  minutes: "The suite's budget in minutes ended",
  unknown_cost: 'The suite has a budget in dollars, and a run reported no cost',
}

/** "7 of 20 runs (35%)". */
export function ofRuns({ failed, runs }: Failures, unit = 'run'): string {
  return `${formatCount(failed)} of ${plural(runs, unit)}${runs > 0 ? ` (${percent(failed / runs)})` : ''}`
}

export function stopNotice(stop: Stop): string {
  return `${STOPS[stop]}, so this is the best result so far.`
}

export function effortLine({ runs, calls, cost_usd: usd, seed }: Effort): string {
  const spent = runs > 0 ? ` · ${cost(usd)}` : ''
  return `${plural(runs, 'run')} · ${plural(calls, 'call')} of the target${spent} · seed ${seed}`
}

/** Text of a model or a user, on one line. Redact it first. */
export function quoted(text: string, most = 160): string {
  return code(clip(text.trim(), most) || '(empty)')
}

export function bullets(heading: string, lines: string[]): string[] {
  return lines.length > 0 ? ['', heading, ...lines.map((line) => `  - ${line}`)] : []
}
