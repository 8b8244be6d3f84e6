import { diffArrays } from 'diff'
import { lineOf, type GoldenStep } from './steps.ts'

export function sameSteps(a: readonly GoldenStep[], b: readonly GoldenStep[]): boolean {
  return a.length === b.length && a.every((step, index) => lineOf(step) === lineOf(b[index]!))
}

/** A line for each call: `-` if only the first trace has it, `+` if only the second. */
export function traceDiff(before: readonly GoldenStep[], after: readonly GoldenStep[]): string[] {
  return diffArrays(before.map(lineOf), after.map(lineOf)).flatMap(({ added, removed, value }) => {
    const mark = added ? '+' : removed ? '-' : ' '
    return value.map((line) => `${mark} ${line}`)
  })
}
