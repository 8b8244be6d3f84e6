import { code } from '../../domain/text.ts'
import { CheckError, type LazyMatch } from '../oracle.ts'

export function withinBudget(verb: string, spent: number, max: number, show: (amount: number) => string): LazyMatch {
  const matches = spent <= max
  return {
    matches,
    explain() {
      const expected = `${matches ? 'more than' : 'at most'} ${show(max)}`
      return { evidence: `The run ${verb} ${show(spent)}; expected ${expected}.`, expected, observed: show(spent) }
    },
  }
}

/** An unknown figure is not zero. */
export function known(figure: number | undefined, name: string, remedy: string): number {
  if (figure === undefined) throw new CheckError(`The run has no ${code(`usage.${name}`)} to check. ${remedy}`)
  return figure
}
