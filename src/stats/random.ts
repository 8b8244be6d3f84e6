import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64'
import { xoroshiro128plus } from 'pure-rand/generator/xoroshiro128plus'
import { deriveSeed } from '../domain/hash.ts'

/** Draws from `[0, 1)`. */
export type Random = () => number

export function seededRandom(seed: number | string): Random {
  // The generator's first draws from neighbouring seeds are alike, unless the seeds are hashed.
  const generator = xoroshiro128plus(deriveSeed('random', seed))
  generator.jump()
  return () => uniformFloat64(generator)
}

/** A copy of `items` in a random order, each order being equally likely. */
export function shuffled<T>(items: readonly T[], random: Random): T[] {
  const result = [...items]
  for (let last = result.length - 1; last > 0; last--) {
    const pick = Math.floor(random() * (last + 1))
    const moved = result[last]!
    result[last] = result[pick]!
    result[pick] = moved
  }
  return result
}
