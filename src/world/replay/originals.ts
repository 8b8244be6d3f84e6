import type { Json } from '../../domain/json.ts'
import type { Redactor } from '../../redaction/redactor.ts'
import { mapOpened } from './embedded-json.ts'

/** A shorter stand-in, such as `000`, is shared by many values and occurs in ordinary text. */
const SHORTEST_RESTORED = 8

/**
 * The real values behind a recording's stand-ins, as far as the case and the application's requests show them. A
 * replayed model then answers about the address that it was asked about, and the case's properties hold as they did.
 */
export class Originals {
  readonly #redactor: Redactor
  readonly #byStandIn = new Map<string, string>()

  constructor(redactor: Redactor) {
    this.#redactor = redactor
  }

  get any(): boolean {
    return this.#byStandIn.size > 0
  }

  learn(value: Json): void {
    mapOpened(value, (text) => {
      for (const [original, standIn] of this.#redactor.standIns(text)) {
        const telling = standIn.replaceAll(/[^\p{L}\p{N}]/gu, '').length >= SHORTEST_RESTORED
        if (telling && !this.#byStandIn.has(standIn)) this.#byStandIn.set(standIn, original)
      }
      return text
    })
  }

  readonly restore = (text: string): string => {
    let restored = text
    for (const [standIn, original] of this.#byStandIn) restored = restored.replaceAll(standIn, () => original)
    return restored
  }
}
