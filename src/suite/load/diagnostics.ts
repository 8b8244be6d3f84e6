import { type Issue, type Place, type Problem, UsageError } from '../../domain/problem.ts'
import type { Suite } from '../../domain/suite.ts'
import { formatCount } from '../../domain/text.ts'
import type { Entry } from '../../files/entry.ts'
import { secretMasker } from '../../redaction/secrets.ts'

/** A generated file can repeat one mistake 100,000 times. */
const MOST_ALIKE = 10
const MOST_PROBLEMS = 200

/** What loading a suite turns up. Nothing stops at a problem, so that the user gets them all at once. */
export class Diagnostics {
  readonly warnings: Suite['warnings'] = []
  readonly secrets = new Set<string>()
  readonly #problems = new Map<string, Problem>()
  #reported = 0

  /** Rises with every report, even of a problem already known. */
  get reported(): number {
    return this.#reported
  }

  add(place: Place | undefined, message: string, remedy: string): void {
    this.#reported++
    this.#problems.set(JSON.stringify([place?.file, place?.line, place?.column, message]), { place, message, remedy })
  }

  addIssues(entry: Pick<Entry, 'placeOf'>, issues: readonly Issue[]): void {
    for (const { path, message, remedy } of issues) this.add(entry.placeOf(path), message, remedy)
  }

  /** Takes over the problems of a `UsageError`. Any other error is our own fault, and is thrown on. */
  addError(error: unknown): void {
    if (!(error instanceof UsageError)) throw error
    for (const { place, message, remedy } of error.problems) this.add(place, message, remedy)
  }

  warn(kind: string, message: string, remedy: string): void {
    this.warnings.push({ kind, message, remedy })
  }

  /** Throws the problems, if there are any: those of `firstFile` first, and each file's in the order of its lines. */
  throwIfAny(firstFile: string): void {
    if (this.#problems.size === 0) return
    const mask = secretMasker([...this.secrets])
    const problems = withoutRepeats([...this.#problems.values()].toSorted(byPlace(firstFile)))
    const shown = problems.slice(0, MOST_PROBLEMS)
    if (problems.length > shown.length) {
      const message = `${formatCount(problems.length - shown.length)} more problems are not shown.`
      shown.push({ message, remedy: 'Mend those above, and run `passband validate` again.' })
    }
    throw new UsageError(shown.map((one) => ({ ...one, message: mask(one.message), remedy: mask(one.remedy) })))
  }
}

function byPlace(firstFile: string): (a: Problem, b: Problem) => number {
  const fileOf = ({ place }: Problem): string => (place?.file === firstFile ? '' : (place?.file ?? ''))
  return (a, b) =>
    Number(fileOf(a) > fileOf(b)) - Number(fileOf(a) < fileOf(b)) ||
    (a.place?.line ?? 0) - (b.place?.line ?? 0) ||
    (a.place?.column ?? 0) - (b.place?.column ?? 0)
}

function withoutRepeats(problems: Problem[]): Problem[] {
  const totals = new Map<string, number>()
  for (const { message } of problems) totals.set(message, (totals.get(message) ?? 0) + 1)
  const seen = new Map<string, number>()
  return problems.flatMap((problem) => {
    const position = (seen.get(problem.message) ?? 0) + 1
    seen.set(problem.message, position)
    const hidden = totals.get(problem.message)! - MOST_ALIKE
    if (position < MOST_ALIKE || hidden <= 0) return [problem]
    if (position > MOST_ALIKE) return []
    return [{ ...problem, message: `${problem.message} The same goes for ${formatCount(hidden)} more.` }]
  })
}
