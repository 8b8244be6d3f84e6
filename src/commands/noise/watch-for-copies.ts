import type { Case } from '../../domain/case.ts'
import { hashOf } from '../../domain/hash.ts'
import { asText } from '../../domain/json.ts'
import type { Notice } from '../../domain/notice.ts'
import type { Run } from '../../domain/run.ts'
import { formatCount, plural } from '../../domain/text.ts'
import { isRecorded } from '../../gate/planned-runs.ts'
import { CACHE_REMEDY } from '../../report/words/findings.ts'

/** A label or a number may well be the same every time. A model seldom repeats this many characters. */
const PROSE_CHARS = 40
const MOST_CASES = 0.8

interface Seen {
  digest: string
  runs: number
  varies: boolean
  isProse: boolean
}

/** Tells whether the repeats of a case are copies of one reply, without keeping the replies. */
export function watchForCopies(): { see(testCase: Case, run: Run): void; warnings(): Notice[] } {
  const cases = new Map<string, Seen>()
  return {
    see(testCase, { error, output, tool_calls: calls }) {
      if (error || isRecorded(testCase) || testCase.environment.mode === 'replay') return
      const digest = hashOf([output, calls?.map((call) => [call.name, call.arguments])])
      const seen = cases.get(testCase.id) ?? {
        digest,
        runs: 0,
        varies: false,
        isProse: asText(output).length >= PROSE_CHARS,
      }
      cases.set(testCase.id, { ...seen, runs: seen.runs + 1, varies: seen.varies || digest !== seen.digest })
    },
    warnings() {
      const repeated = [...cases.values()].filter(({ runs }) => runs > 1)
      const copied = repeated.filter(({ varies }) => !varies)
      const copiedProse = copied.filter(({ isProse }) => isProse).length
      if (copied.length === 0 || (copied.length < repeated.length && copiedProse < MOST_CASES * repeated.length))
        return []
      const where = `${formatCount(copied.length)} of ${plural(repeated.length, 'case')}`
      const message = `The runs look cached: in ${where}, every reply was the same. Unless the system is deterministic, these figures are too good.`
      return [{ kind: 'cached_runs', message, remedy: CACHE_REMEDY }]
    },
  }
}
