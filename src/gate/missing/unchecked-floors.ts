import type { Notice } from '../../domain/notice.ts'
import { listNames, plural } from '../../domain/text.ts'
import { bySlice } from '../comparison.ts'
import { partlySelectedFloors } from '../rows/floor-rows.ts'
import { headCounts, type Series } from '../series.ts'
import type { Standing } from '../standing.ts'

/** The floors whose cases ran, and on which every check ended in error. Nothing shows that they were met. */
export function uncheckedFloors(standing: Standing): Notice[] {
  const names = [...uncheckedSlices(standing), ...uncheckedCases(standing)]
  if (names.length === 0) return []
  return [
    {
      kind: 'unchecked_floor',
      message: `${plural(names.length, 'floor')} could not be measured, because every check ended in error: in ${listNames([...new Set(names)])}.`,
      remedy: 'Have the target supply the evidence that the checks need, or mend the oracle or its judge.',
    },
  ]
}

function uncheckedSlices(standing: Standing): string[] {
  const floored = Object.keys(standing.suite.gate.floors)
  if (floored.length === 0) return []
  const partial = partlySelectedFloors(standing)
  const slices = bySlice(standing.comparisons)
  const seriesIn = (slice: string): Series[] => (slices.get(slice) ?? []).flatMap(({ whole }) => whole ?? [])
  return floored.filter((slice) => !partial.includes(slice) && isUnchecked(seriesIn(slice)))
}

function uncheckedCases({ comparisons }: Standing): string[] {
  return comparisons.flatMap(({ tally, series }) =>
    tally.case.properties
      .filter(
        ({ id, require, enforce }) => require && enforce && isUnchecked(series.filter(({ ids }) => ids[0] === id)),
      )
      .map(() => tally.case.id),
  )
}

/** A case with no completed run is reported as that, and a judge that was skipped after a violation is no error. */
function isUnchecked(series: readonly Series[]): boolean {
  const hasErrors = ({ tally, ids }: Series): boolean =>
    tally.runs.some(({ error, outcomes }) => !error && ids.some((id) => outcomes[id] === 'error'))
  return series.every((one) => headCounts(one).runs === 0) && series.some(hasErrors)
}
