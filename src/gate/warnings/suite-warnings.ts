import type { FloorRow, PropertyRow } from '../../domain/decision.ts'
import { isSome, type KnownFinding } from '../../domain/findings.ts'
import type { Idle, Property } from '../../domain/property.ts'
import type { Tally } from '../../domain/tally.ts'
import type { Comparison } from '../comparison.ts'
import { completedRuns } from '../outcomes.ts'
import { caseFloors, partlySelectedFloors } from '../rows/floor-rows.ts'
import type { Standing } from '../standing.ts'
import { expiredWaivers } from '../waivers.ts'

/** Floors are the user's own choice, so they are questioned only when they fire this often by chance. */
const NOISY_FLOORS = 0.05
/** Fewer shared failures, or all in one or two cases, may well be a coincidence. */
const FEWEST_FAILURES = 5
const FEWEST_CASES = 3
const MOST_GROUPS = 3

/** What the runs show of the suite itself: checks that would block an unchanged pull request, or never could. */
export function suiteWarnings(
  standing: Standing,
  properties: readonly PropertyRow[],
  floors: readonly FloorRow[],
): KnownFinding[] {
  const slices = partlySelectedFloors(standing)
  return [
    ...expiredWaivers(standing.suite, standing.now),
    ...noisyInvariants(properties, standing.suite.gate.alpha),
    ...noisyFloors(floors),
    ...(slices.length > 0 ? [{ kind: 'floor_not_checked', slices } as const] : []),
    ...unenforcedFloors(standing),
    ...thinFloors(standing),
    ...idleProperties(standing),
    ...failingTogether(standing.tallies),
  ]
}

function noisyInvariants(rows: readonly PropertyRow[], alpha: number): KnownFinding[] {
  const noisy = rows
    .filter((row) => row.enforced && (row.false_block_chance ?? 0) > alpha)
    .toSorted((a, b) => b.false_block_chance! - a.false_block_chance!)
  const properties = noisy.map(({ id }) => id)
  return isSome(properties) ? [{ kind: 'noisy_guard', properties, chance: noisy[0]!.false_block_chance! }] : []
}

function noisyFloors(floors: readonly FloorRow[]): KnownFinding[] {
  const risky = floors.filter(({ chance }) => chance).toSorted((a, b) => b.chance! - a.chance!)
  const anyMissed = 1 - risky.reduce((allKept, { chance }) => allKept * (1 - chance!), 1)
  return anyMissed < NOISY_FLOORS ? [] : [{ kind: 'noisy_floors', worst: risky[0]!, chance: anyMissed }]
}

function unenforcedFloors({ comparisons }: Standing): KnownFinding[] {
  const missed = comparisons.flatMap((comparison) => caseFloors(comparison, false)).filter((row) => row.missed)
  if (missed.length === 0) return []
  const properties = [...new Set(missed.map(({ property }) => property))]
  return [{ kind: 'unenforced_floor', properties, cases: [...new Set(missed.map(({ case_id }) => case_id!))] }]
}

/** `require: 18/20` is met by 3 of 3, which is all that a short recording or a run of errors may leave. */
function thinFloors({ comparisons }: Standing): KnownFinding[] {
  const floors = comparisons.flatMap((comparison) =>
    caseFloors(comparison, true).filter(({ property, runs }) => {
      return runs < (comparison.tally.case.properties.find(({ id }) => id === property)?.require?.runs ?? 0)
    }),
  )
  return isSome(floors) ? [{ kind: 'thin_floor', floors }] : []
}

/**
 * Properties that no run could have failed: they hold whatever the reply is, or what they constrain never happened.
 * One that also applies to a case that was not selected may have work to do there, and is passed over.
 */
function idleProperties({ suite, comparisons }: Standing): KnownFinding[] {
  const selected = new Set(comparisons.map(({ tally }) => tally.case.id))
  const atWork = new Set(suite.cases.flatMap((one) => (selected.has(one.id) ? [] : one.properties.map(({ id }) => id))))
  const idle = new Map<string, Idle>()
  for (const comparison of comparisons) {
    for (const property of comparison.tally.case.properties) {
      if (atWork.has(property.id)) continue
      const why = whyIdle(property, comparison)
      if (why) idle.set(property.id, why)
      else atWork.add(property.id)
    }
  }

  const properties = [...idle].filter(([id]) => !atWork.has(id)).map(([id, why]) => ({ id, why }))
  return isSome(properties) ? [{ kind: 'could_not_fail', properties }] : []
}

function whyIdle(property: Property, { tally, pooled }: Comparison): Idle | undefined {
  const runs = completedRuns(tally.runs)
  if (property.forbidden || property.change || runs.length === 0) return undefined
  if (runs.some(({ outcomes }) => outcomes[property.id] === 'fail' || outcomes[property.id] === 'error'))
    return undefined
  const { idle } = property
  if (typeof idle !== 'object') return idle === 'one_run' && runs.length > 1 ? undefined : idle
  const isConstrained = (tool: string): boolean => idle.uncalled.length === 0 || idle.uncalled.includes(tool)
  const seen = [...runs, ...completedRuns(pooled?.runs ?? [])]
  return seen.some(({ route }) => !route || route.some(isConstrained)) ? undefined : idle
}

interface History {
  /** The runs on which the property failed, each by its place in the job. */
  failedOn: number[]
  cases: Set<Tally>
  hasPassed: boolean
}

/** Properties that failed on exactly the same runs: they may measure one thing twice. */
function failingTogether(tallies: readonly Tally[]): KnownFinding[] {
  const groups = new Map<string, { ids: string[]; history: History }>()
  for (const [id, history] of historiesOf(tallies)) {
    if (!history.hasPassed || history.failedOn.length < FEWEST_FAILURES || history.cases.size < FEWEST_CASES) continue
    const key = history.failedOn.join()
    groups.set(key, { ids: [...(groups.get(key)?.ids ?? []), id], history })
  }
  return [...groups.values()]
    .filter(({ ids }) => ids.length > 1)
    .slice(0, MOST_GROUPS)
    .map(({ ids, history }) => ({
      kind: 'fail_together',
      properties: ids,
      runs: history.failedOn.length,
      cases: history.cases.size,
    }))
}

function historiesOf(tallies: readonly Tally[]): Map<string, History> {
  const histories = new Map<string, History>()
  let earlierRuns = 0
  for (const tally of tallies) {
    for (const { id } of tally.case.properties) {
      const history = histories.get(id) ?? { failedOn: [], cases: new Set(), hasPassed: false }
      histories.set(id, history)
      tally.runs.forEach(({ error, outcomes }, index) => {
        // A crash fails every property at once, which says nothing about them.
        if (error) return
        if (outcomes[id] === 'pass') history.hasPassed = true
        if (outcomes[id] !== 'fail') return
        history.failedOn.push(earlierRuns + index)
        history.cases.add(tally)
      })
    }
    earlierRuns += tally.runs.length
  }
  return histories
}
