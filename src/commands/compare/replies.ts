import type { Case } from '../../domain/case.ts'
import type { CaseReplies } from '../../domain/comparison.ts'
import type { Excerpt } from '../../domain/excerpt.ts'
import { jsonText } from '../../domain/json.ts'
import type { CheckedRun } from '../../domain/run.ts'
import { type Contender, passesOf } from '../../gate/contest.ts'
import { excerptOf } from '../../traces/excerpt-of.ts'

const MOST_CASES = 200

/** Keeps one passing and one failing reply of each case on each side. */
export class Replies {
  readonly #kept = new Map<string, Excerpt>()

  keeper(side: string): (run: CheckedRun, testCase: Case) => void {
    return (run, { id, properties }) => {
      const failed = properties.some((property) => property.enforce && run.outcomes[property.id]?.status === 'fail')
      const key = jsonText([side, id, failed])
      if (!this.#kept.has(key) || run.given) this.#kept.set(key, excerptOf(run))
    }
  }

  /** The cases on which the sides differ most come first. */
  sideBySide(contenders: Contender[]): CaseReplies[] {
    const spreadOf = ({ sides }: CaseReplies): number => {
      const rates = sides.filter(({ runs }) => runs > 0).map(({ passed, runs }) => passed / runs)
      return rates.length > 0 ? Math.max(...rates) - Math.min(...rates) : -1
    }
    const rows = contenders[0]!.tallies.map(({ case: { id } }, index): CaseReplies => {
      const replyOf = (name: string, failed: boolean): Excerpt | undefined =>
        this.#kept.get(jsonText([name, id, failed]))
      const sides = contenders.map(({ name, tallies }) => {
        const counts = passesOf(tallies[index]!)
        const mostlyFails = 2 * counts.passed <= counts.runs
        return { ...counts, reply: replyOf(name, mostlyFails) ?? replyOf(name, !mostlyFails) }
      })
      const inputs = contenders.flatMap(({ name }) => [replyOf(name, true)?.input, replyOf(name, false)?.input])
      return { case_id: id, input: inputs.find(Boolean), sides }
    })
    return rows.toSorted((a, b) => spreadOf(b) - spreadOf(a)).slice(0, MOST_CASES)
  }
}
