import type { FloorRow } from '../../domain/decision.ts'
import { atMost } from '../../stats/at-most.ts'
import { chanceBelow } from '../../stats/chance-below.ts'
import { meanRate } from '../../stats/counts.ts'
import { bySlice, type Comparison, isInSlice } from '../comparison.ts'
import { firstRuns } from '../planned-runs.ts'
import { isCompared, OVERALL, type Series } from '../series.ts'
import type { Standing } from '../standing.ts'

/** A floor with no run that counts has no row: it makes the verdict `error`. */
export function floorRows(standing: Standing): FloorRow[] {
  const { suite, comparisons } = standing
  const partial = partlySelectedFloors(standing)
  const floors = Object.entries(suite.gate.floors).filter(([slice]) => !partial.includes(slice))
  const slices = bySlice(floors.length > 0 ? comparisons : [])
  const ofSlices = floors.flatMap(([slice, floor]) => {
    const series = (slices.get(slice) ?? []).flatMap(({ whole }) => whole ?? [])
    const measured = measure(series, floor)
    return measured
      ? [{ slice, property: OVERALL, floor, text: `${Number((floor * 100).toFixed(2))}%`, ...measured }]
      : []
  })
  return [...ofSlices, ...comparisons.flatMap((comparison) => caseFloors(comparison, true))]
}

/**
 * The slices with a floor of which only some cases ran, as under `--case`. The mean of a part says nothing about the
 * floor of the whole. Scheduled cases are no part of a pull request's slice.
 */
export function partlySelectedFloors({ suite, tallies }: Standing): string[] {
  const floored = Object.keys(suite.gate.floors)
  const selected = new Set(floored.length > 0 ? tallies.map((tally) => tally.case.id) : [])
  return floored.filter((slice) => {
    const members = suite.cases.filter((testCase) => isInSlice(testCase, slice))
    return (
      members.some(({ id }) => selected.has(id)) && members.some(({ id, tier }) => tier === 'pr' && !selected.has(id))
    )
  })
}

export function caseFloors({ tally, series }: Comparison, enforced: boolean): FloorRow[] {
  return tally.case.properties.flatMap(({ id, require, enforce }) => {
    if (!require || enforce !== enforced) return []
    const own = series.filter(({ ids }) => ids[0] === id)
    const measured = measure(own, require.share)
    return measured
      ? [{ case_id: tally.case.id, property: id, floor: require.share, text: require.text, ...measured }]
      : []
  })
}

type Measured = Pick<FloorRow, 'passed' | 'runs' | 'rate' | 'missed' | 'chance'>

function measure(series: readonly Series[], floor: number): Measured | undefined {
  const head = meanRate(series.map(({ head }) => head))
  if (!head) return undefined
  const { passed, runs, rate } = head
  return { passed, runs, rate, missed: !atMost(floor, rate), chance: chanceOfMissing(series, floor) }
}

function chanceOfMissing(series: readonly Series[], floor: number): number | null {
  if (!series.every(isCompared)) return null
  const coins = series.map(({ base, tally }) => ({
    rate: base.passed / base.runs,
    runs: Math.max(1, firstRuns(tally)),
  }))
  return chanceBelow(coins, floor)
}
