import { hypergeometric } from '../stats/hypergeometric.ts'
import type { Failures } from './outcomes.ts'

/** The chance of at least so many of the failures among those that have the feature, if it made no difference. */
export function fisherOneSided(having: Failures, lacking: Failures): { p: number; least: number } {
  const counts = ({ failed, runs }: Failures): { passed: number; runs: number } => ({ passed: runs - failed, runs })
  const { fewest, mass } = hypergeometric({ base: counts(lacking), head: counts(having) })
  const p = mass.slice(having.failed - fewest).reduce((sum, chance) => sum + chance, 0)
  return { p: Math.min(1, p), least: mass.at(-1)! }
}
