import type { Fact } from '../../facts/fact.ts'
import { scanFacts } from '../../facts/scan-facts.ts'
import { type CheckContext } from '../oracle.ts'

const MOST_REMEMBERED_CHARS = 2_000_000

/** Every run of a case has the same documents, so their facts are found once. */
export function rememberingScan(context: CheckContext): (text: string) => Fact[] {
  return context.shared('facts of sources', () => {
    const known = new Map<string, Fact[]>()
    let chars = 0
    return (text: string): Fact[] => {
      let facts = known.get(text)
      if (facts) return facts
      if (chars > MOST_REMEMBERED_CHARS) {
        known.clear()
        chars = 0
      }
      facts = scanFacts(text)
      known.set(text, facts)
      chars += text.length + 20
      return facts
    }
  })
}
