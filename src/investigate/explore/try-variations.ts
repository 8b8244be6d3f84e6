import type { Base, Variation } from './base.ts'
import type { Expedition } from './expedition.ts'
import { variationsOf } from './variations.ts'

const RUNS_A_ROUND = 2
const ROUNDS = 3

/** Tries every variation, in rounds, until the lab has only `floorRuns` left. */
export async function tryVariations(expedition: Expedition, bases: Base[], floorRuns: number): Promise<void> {
  const { lab } = expedition
  let open = interleaved(bases.flatMap(variationsOf))
  for (let round = 0; round < ROUNDS; round++) {
    for (const variation of open) {
      if (lab.stopped) return
      if (lab.runsLeft - RUNS_A_ROUND < floorRuns) {
        if (round === 0) lab.giveUp()
        return
      }
      await expedition.attempt(variation, RUNS_A_ROUND)
    }
    const hit = new Set(expedition.leads.map((lead) => lead.variation))
    open = open.filter((variation) => !hit.has(variation))
  }
}

/** One of each kind, then a second of each: a budget that ends early has still tried every kind. */
function interleaved(variations: Variation[]): Variation[] {
  const seen = new Map<string, number>()
  const ranked = variations.map((variation) => {
    const rank = seen.get(variation.kind) ?? 0
    seen.set(variation.kind, rank + 1)
    return { variation, rank }
  })
  return ranked.toSorted((a, b) => a.rank - b.rank).map(({ variation }) => variation)
}
