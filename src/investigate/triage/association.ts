import { fisherOneSided } from '../fisher-one-sided.ts'
import type { Failures } from '../outcomes.ts'

/** For each feature, by its description: whether a run or a case has it. It may be unknown for some. */
export type Features = Map<string, (boolean | undefined)[]>

export interface Association {
  /** Features that divide the sample alike cannot be told apart, and are one. */
  names: string[]
  having: Failures
  lacking: Failures
  /** One-sided, and corrected for the features that were tried. */
  p: number
}

/**
 * Fisher's exact test of each feature that varies, the strongest first. The correction is Bonferroni's, over the features
 * that could have reached the level at all (Tarone, 1990): an id that is new in every run costs the others nothing.
 */
export function associations(features: Features, failed: boolean[], level: number): Association[] {
  const bySplit = new Map<string, { names: string[]; has: (boolean | undefined)[] }>()
  for (const [name, has] of features) {
    if (!has.includes(true) || !has.includes(false)) continue
    const split = bySplit.get(has.join()) ?? { names: [], has }
    bySplit.set(has.join(), split)
    split.names.push(name)
  }
  const tests = [...bySplit.values()].map(({ names, has }) => {
    const having = failuresAmong(failed.filter((_, index) => has[index] === true))
    const lacking = failuresAmong(failed.filter((_, index) => has[index] === false))
    return { names, having, lacking, ...fisherOneSided(having, lacking) }
  })
  let family = 1
  const couldReach = (size: number): number => tests.filter(({ least }) => least <= level / size).length
  while (couldReach(family) > family) family++
  return tests
    .toSorted((a, b) => a.p - b.p)
    .map(({ names, having, lacking, p }) => ({ names, having, lacking, p: Math.min(1, p * family) }))
}

export function failuresAmong(failed: boolean[]): Failures {
  return { failed: failed.filter(Boolean).length, runs: failed.length }
}
