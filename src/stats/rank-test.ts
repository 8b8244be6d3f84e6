import { convolveAll, type Distribution, tailsAt } from './convolve.ts'
import { mean, variance } from './describe.ts'
import { normalTail } from './normal.ts'

/** One case's values on both sides of a comparison. */
export interface Values {
  base: number[]
  head: number[]
}

/** Up to this many values on the head's side, the normal approximation gives way to counting the permutations. */
const FEW_HEAD_VALUES = 60
const FEW_IN_A_CASE = 200
/** Counting needs whole scores, so it rounds each rank to one of this many steps. */
const STEPS = 40

/** Ranks from 1, in the order of `values`. Equal values share the mean of their ranks. */
export function ranks(values: readonly number[]): number[] {
  const order = values.map((_, index) => index).sort((a, b) => values[a]! - values[b]!)
  const result = [...values]
  for (let from = 0, to = 0; from < order.length; from = to) {
    while (to < order.length && values[order[to]!] === values[order[from]!]) to++
    for (let at = from; at < to; at++) result[order[at]!] = (from + to + 1) / 2
  }
  return result
}

/**
 * The stratified Wilcoxon test, with van Elteren's weights: finite values are ranked within each case, so cases of any
 * scale can be summed. Gives the one-sided p-values for the head's values being higher, and lower.
 */
export function rankTest(cases: readonly Values[]): { higher: number; lower: number } {
  const scored = cases.filter(isInformative).map(scoresOf)
  if (scored.length === 0) return { higher: 1, lower: 1 }
  const headValues = scored.reduce((sum, { head }) => sum + head.length, 0)
  const few = headValues <= FEW_HEAD_VALUES && scored.every(({ base }) => base.length <= FEW_IN_A_CASE)
  return few ? byPermutation(scored) : byApproximation(scored)
}

function isInformative({ base, head }: Values): boolean {
  const differs = (value: number): boolean => value !== base[0]
  return base.length > 0 && head.length > 0 && (head.some(differs) || base.some(differs))
}

function scoresOf({ base, head }: Values): Values {
  const scores = ranks([...base, ...head]).map((rank) => rank / (base.length + head.length + 1))
  return { base: scores.slice(0, base.length), head: scores.slice(base.length) }
}

function byApproximation(scored: readonly Values[]): { higher: number; lower: number } {
  let excess = 0
  let spread = 0
  for (const { base, head } of scored) {
    excess += head.length * (mean(head) - 0.5)
    spread += (variance([...base, ...head]) * base.length * head.length) / (base.length + head.length)
  }
  const z = excess / Math.sqrt(spread)
  return { higher: normalTail(z), lower: normalTail(-z) }
}

function byPermutation(scored: readonly Values[]): { higher: number; lower: number } {
  const whole = (score: number): number => Math.round(score * STEPS)
  const observed = scored.flatMap(({ head }) => head).reduce((sum, score) => sum + whole(score), 0)
  const sums = scored.map(({ base, head }) => sumOfDraw([...base, ...head].map(whole), head.length))
  const { atLeast, atMost } = tailsAt(convolveAll(sums), observed)
  return { higher: atLeast, lower: atMost }
}

/** The distribution of the sum of `size` of the scores, drawn without replacement. */
function sumOfDraw(scores: readonly number[], size: number): Distribution {
  const ways = Array.from({ length: size + 1 }, (_, drawn) => new Float64Array(drawn * STEPS + 1))
  ways[0]![0] = 1
  for (const score of scores) {
    for (let drawn = size; drawn > 0; drawn--) {
      const fewer = ways[drawn - 1]!
      const more = ways[drawn]!
      for (let sum = 0; sum < fewer.length; sum++) more[sum + score]! += fewer[sum]!
    }
  }
  const total = ways[size]!.reduce((sum, count) => sum + count, 0)
  return { start: 0, mass: ways[size]!.map((count) => count / total) }
}
