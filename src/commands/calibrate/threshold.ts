import { wilson } from '../../stats/intervals.ts'
import { seededRandom, shuffled } from '../../stats/random.ts'
import type { Threshold } from './calibration.ts'

export interface Scored {
  score: number
  shouldMatch: boolean
}

const FOLDS = 10

/** The least score that best separates the labels. Its error is cross-validated, since it is fitted to these items. */
export function thresholdOf(items: Scored[]): Threshold | undefined {
  if (new Set(items.map(({ shouldMatch }) => shouldMatch)).size < 2) return undefined
  const best = bestCut(items)
  const order = shuffled(items, seededRandom('folds'))
  let heldOutWrong = 0
  for (let fold = 0; fold < Math.min(FOLDS, items.length); fold++) {
    const heldOut = order.filter((_, at) => at % FOLDS === fold)
    heldOutWrong += wrongAt(bestCut(order.filter((_, at) => at % FOLDS !== fold)), heldOut)
  }
  return {
    best,
    error: wrongAt(best, items) / items.length,
    held_out_error: heldOutWrong / items.length,
    held_out_interval: wilson(heldOutWrong, items.length),
  }
}

function wrongAt(cut: number, items: Scored[]): number {
  return items.filter(({ score, shouldMatch }) => score >= cut !== shouldMatch).length
}

/** Of the cuts with the fewest mistakes, the middle of the widest gap between two scores. */
function bestCut(items: Scored[]): number {
  const sorted = items.toSorted((a, b) => a.score - b.score)
  let wrong = sorted.filter(({ shouldMatch }) => !shouldMatch).length
  let best = { cut: sorted[0]!.score, wrong, gap: 0 }
  for (const [at, { score, shouldMatch }] of sorted.entries()) {
    wrong += shouldMatch ? 1 : -1
    const gap = (sorted[at + 1]?.score ?? 1) - score
    if (gap > 0 && (wrong < best.wrong || (wrong === best.wrong && gap > best.gap))) {
      best = { cut: score + gap / 2, wrong, gap }
    }
  }
  return Number(best.cut.toFixed(5))
}
