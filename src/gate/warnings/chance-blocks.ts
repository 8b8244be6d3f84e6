import type { Decision, FloorRow, PropertyRow } from '../../domain/decision.ts'
import type { Notice } from '../../domain/notice.ts'
import { code, listNames, plural } from '../../domain/text.ts'
import { caseFloors, partlySelectedFloors } from '../rows/floor-rows.ts'
import type { Standing } from '../standing.ts'
import { percent, testNames } from '../wording.ts'

/** Floors are the user's own choice, so they are questioned only when they fire this often by chance. */
const NOISY_FLOORS = 0.05

/** Invariants and floors lie outside the guarantee. These say when they would block an unchanged pull request, or never. */
export function chanceBlocks(standing: Standing, rows: Pick<Decision, 'properties' | 'floors'>): Notice[] {
  return [
    ...noisyInvariants(rows.properties, standing.suite.gate.alpha),
    ...noisyFloors(rows.floors),
    ...partlyRunFloors(standing),
    ...unenforcedFloors(standing),
  ]
}

function noisyInvariants(properties: readonly PropertyRow[], alpha: number): Notice[] {
  const [worst, ...others] = properties
    .filter((row) => row.enforced && (row.false_block_chance ?? 0) > alpha)
    .toSorted((a, b) => b.false_block_chance! - a.false_block_chance!)
  if (!worst) return []
  const more = others.length > 0 ? ` ${listNames(others.map(({ id }) => id))} would block some too.` : ''
  return [
    {
      kind: 'noisy_guard',
      message: `${code(worst.id)} is violated on this branch, and would block ${percent(worst.false_block_chance!)} of unchanged pull requests that run every case.${more}`,
      remedy: 'Mend the behaviour or the check. Until then, add a waiver, or set `gate.existing_violations: warn`.',
      property: worst.id,
    },
  ]
}

function noisyFloors(floors: readonly FloorRow[]): Notice[] {
  const risky = floors.filter(({ chance }) => chance).toSorted((a, b) => b.chance! - a.chance!)
  const anyMissed = 1 - risky.reduce((allKept, { chance }) => allKept * (1 - chance!), 1)
  if (anyMissed < NOISY_FLOORS) return []
  return [
    {
      kind: 'noisy_floors',
      message: `At the baseline's rates, ${percent(anyMissed)} of unchanged pull requests would miss a floor, most often that of ${testNames(risky.slice(0, 1))}.`,
      remedy: 'Lower the floor, or raise `runs`. `passband noise` measures a floor that an unchanged system keeps.',
    },
  ]
}

function partlyRunFloors(standing: Standing): Notice[] {
  const slices = partlySelectedFloors(standing)
  if (slices.length === 0) return []
  return [
    {
      kind: 'unchecked_floor',
      message: `The floor of ${listNames(slices)} was not checked, since only a part of the slice ran.`,
      remedy: 'Select the whole slice with `--slice`.',
    },
  ]
}

function unenforcedFloors({ comparisons }: Standing): Notice[] {
  const missed = comparisons.flatMap((comparison) => caseFloors(comparison, false)).filter((row) => row.missed)
  if (missed.length === 0) return []
  const properties = listNames([...new Set(missed.map(({ property }) => property))])
  const cases = [...new Set(missed.map(({ case_id }) => case_id!))]
  return [
    {
      kind: 'unenforced_floor',
      message: `If enforced, ${properties} would have missed \`require\` in ${plural(cases.length, 'case')}: ${listNames(cases)}.`,
      remedy: 'Mend those cases, or lower `require`, before removing `enforce: false`.',
    },
  ]
}
