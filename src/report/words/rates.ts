import { ALL } from '../../domain/case.ts'
import type { FloorRow, RowStatus, SliceRow } from '../../domain/decision.ts'
import { ownValue } from '../../domain/own-value.ts'
import type { RecheckRow, Result } from '../../domain/result.ts'
import { OVERALL } from '../../gate/series.ts'
import type { Check, Digest } from '../digest.ts'
import { fraction, name, percent, points, pValue, rate } from './figures.ts'

const STATUS_WORDS: Record<RowStatus, string> = {
  steady: 'no regression detected',
  regressed: 'regressed',
  improved: 'improved',
  below_min_drop: 'fell, by less than `min_drop`',
  inconclusive: 'inconclusive: the runs ended with the test still open',
  not_compared: 'not compared',
}

export function sliceName({ slice, property }: Pick<SliceRow, 'slice' | 'property'>): string {
  const label = slice === ALL ? 'all cases' : name(slice)
  return property === OVERALL ? label : `${label} · ${name(property)}`
}

export function sliceStatus(row: SliceRow): string {
  const mostly = row.mostly === undefined || row.status === 'steady' ? '' : `, mostly ${name(row.mostly)}`
  const excused = row.status === 'regressed' && !row.blocks ? ' (does not block)' : ''
  return `${STATUS_WORDS[row.status]}${mostly}${row.enforced ? excused : ' (not enforced)'}`
}

export function detectableDrop(row: SliceRow): string {
  if (row.status === 'not_compared') return 'not compared'
  const drop = row.detectable_drop === null ? 'none' : `${points(row.detectable_drop)} points`
  return row.underpowered ? `${drop} (underpowered)` : drop
}

/** The overall rate in one sentence. Empty if the suite has no rate. */
export function overallRate({ whole, base, result }: Digest): string {
  if (!whole || whole.runs === 0) return ''
  if (!whole.baseline) return `Pass rate ${rate(whole)}.`
  const shown =
    whole.status === 'steady' && whole.detectable_drop !== null
      ? ` The smallest detectable drop is ${points(whole.detectable_drop)} points.`
      : ''
  const enforced = result.slices.filter((row) => row.slice === ALL && row.enforced && row.property !== OVERALL)
  const isWhole = result.cases.every(({ properties }) =>
    enforced.every(({ property }) => ownValue(properties, property)?.status !== 'not_compared'),
  )
  return `Pass rate ${isWhole ? '' : 'of what could be compared: '}${rate(whole)}, against ${rate(whole.baseline)} on ${base}.${shown}`
}

export function checkCounts({ base }: Digest, { counts }: Check): string {
  return `passed ${fraction(counts)}${counts.baseline ? `, against ${fraction(counts.baseline)} on ${base}` : ''}`
}

export function floorCells(floor: FloorRow): [subject: string, floor: string, measured: string, chance: string] {
  return [subjectOf(floor), floor.text, rate(floor), floor.chance === null ? 'unknown' : percent(floor.chance)]
}

export function floorSentence(floor: FloorRow): string {
  const [subject, least, measured, chance] = floorCells(floor)
  const luck = floor.chance === null ? '' : ` At the baseline's rates, chance alone misses it in ${chance} of jobs.`
  return `${subject} passed ${measured}, under its floor of ${least}.${luck}`
}

export function recheckSentence(row: RecheckRow): string {
  const onBase = rate({ passed: row.base_passed, runs: row.base_runs, rate: row.base_rate })
  const outcome = row.confirmed ? 'confirmed' : 'not confirmed'
  return `${subjectOf(row)}: ${onBase} on the base commit, ${rate(row)} on this one, ${pValue(row.p_value)}: ${outcome}`
}

export function subjectOf({ slice = ALL, case_id, property }: FloorRow | RecheckRow): string {
  return case_id === undefined ? sliceName({ slice, property }) : `${name(property)} in ${name(case_id)}`
}

export function passK(result: Result): string {
  const shares = Object.entries(result.pass_k).filter(([k]) => ['1', '2', '4', '10', '20'].includes(k))
  if (shares.length < 2) return ''
  const list = shares.map(([k, share]) => `${percent(share)} at k = ${k}`).join(', ')
  return `The chance that a case passes k runs in a row (pass^k): ${list}.`
}
