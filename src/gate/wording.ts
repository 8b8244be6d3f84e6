import { code } from '../domain/text.ts'
import type { Flagged } from './flagged.ts'
import { OVERALL } from './series.ts'

/** To one decimal, and never 0% or 100% for a share that is neither. */
export function percent(share: number): string {
  if (share > 0 && share < 0.001) return 'under 0.1%'
  if (share < 1 && share > 0.999) return 'over 99.9%'
  return `${Number((share * 100).toFixed(1))}%`
}

export function points(difference: number): string {
  const size = Number((difference * 100).toFixed(1))
  return size === 1 ? '1 point' : `${size} points`
}

/** "the slice `refunds`", or "`polite` in the case `a`". */
export function testName({ slice, case_id, property }: Omit<Flagged, 'cases'>): string {
  const subject = slice === undefined ? `the case ${code(case_id ?? '')}` : `the slice ${code(slice)}`
  return property === OVERALL ? subject : `${code(property)} in ${subject}`
}

/** The first test by name, and how many follow it. */
export function testNames(tests: readonly Omit<Flagged, 'cases'>[]): string {
  const others = tests.length - 1
  return testName(tests[0]!) + (others > 0 ? ` and ${others} more` : '')
}

export const REFRESH_BASELINE =
  'Run the workflow on the base branch (or `passband baseline` there), then re-run this job.'
