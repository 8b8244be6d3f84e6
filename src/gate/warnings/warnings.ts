import type { Decision } from '../../domain/decision.ts'
import type { Notice } from '../../domain/notice.ts'
import type { Ending, Standing } from '../standing.ts'
import { expiredWaivers } from '../waivers.ts'
import { baselineWarnings } from './baseline-warnings.ts'
import { cachedRuns } from './cached-runs.ts'
import { chanceBlocks } from './chance-blocks.ts'
import { failingTogether } from './failing-together.ts'
import { idleProperties } from './idle-properties.ts'
import { thinFloors } from './thin-floors.ts'
import { weakEvidence } from './weak-evidence.ts'

/** Each kind is one notice, however many cases it concerns. */
export function warningsOf(
  standing: Standing,
  ending: Ending,
  rows: Pick<Decision, 'slices' | 'properties' | 'floors'>,
): Notice[] {
  return [
    ...baselineWarnings(standing, ending),
    ...weakEvidence(standing, ending, rows.slices),
    ...cachedRuns(standing.comparisons),
    ...expiredWaivers(standing.suite, standing.now),
    ...chanceBlocks(standing, rows),
    ...thinFloors(standing),
    ...idleProperties(standing),
    ...failingTogether(standing.tallies),
  ]
}
