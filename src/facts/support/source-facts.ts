import type { Json } from '../../domain/json.ts'
import { isMoment, type Moment } from '../fact.ts'
import { factsIn, type PlacedFact } from '../facts-in.ts'
import { FactIndex } from './fact-index.ts'

const TODAY = /(?:current (?:date|time)|today|heute|aujourd['’]hui|hoy|hoje)\b[^.\n]*$/i

/** The facts of some sources. It can grow, as a conversation's sources do from turn to turn. */
export class SourceFacts {
  readonly given: PlacedFact[] = []
  readonly index = new FactIndex([])
  /** The dates that a source calls today. */
  readonly today: Moment[] = []
  readonly #sources = new Set<Json>()
  readonly #factsOf: (source: Json) => PlacedFact[]

  constructor(factsOf = (source: Json): PlacedFact[] => factsIn(source, { asSource: true })) {
    this.#factsOf = factsOf
  }

  /** Whether it holds nothing but what these sources have. */
  isWithin(sources: Json[]): boolean {
    const offered = new Set(sources)
    return [...this.#sources].every((source) => offered.has(source))
  }

  add(sources: Json[]): this {
    for (const source of sources) {
      if (this.#sources.has(source)) continue
      this.#sources.add(source)
      const facts = this.#factsOf(source)
      this.index.include(facts)
      for (const placed of facts) {
        const { fact, within } = placed
        this.given.push(placed)
        if (
          isMoment(fact) &&
          fact.kind === 'date' &&
          TODAY.test(within.slice(Math.max(0, fact.start - 40), fact.start))
        )
          this.today.push(fact)
      }
    }
    return this
  }
}
