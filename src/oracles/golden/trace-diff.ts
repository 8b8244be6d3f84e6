import { diffArrays } from 'diff'
import { lineOf, type Step } from './steps.ts'

export function sameSteps(a: readonly Step[], b: readonly Step[]): boolean {
  return a.length === b.length && a.every((step, index) => lineOf(step) === lineOf(b[index]!))
}

/** A line for each call: `-` if only the first trace has it, `+` if only the second. */
export function traceDiff(before: readonly Step[], after: readonly Step[]): string[] {
  return diffArrays(before.map(lineOf), after.map(lineOf)).flatMap(({ added, removed, value }) => {
    const mark = added ? '+' : removed ? '-' : ' '
    return value.map((line) => `${mark} ${line}`)
  })
}
