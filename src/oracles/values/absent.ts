import type { Observation } from '../../domain/observation.ts'
import { code } from '../../domain/text.ts'
import { parseOutput } from '../../expressions/parse-output.ts'
import type { LazyMatch } from '../oracle.ts'
import { shown } from '../quote.ts'

/** Why text that should be JSON is not, where the cause is a common one. */
export function notJson(text: string): string {
  return /^\s*```/.test(text) ? 'is not JSON: it stands in a code fence' : 'is not JSON'
}

/** The run has no value at `path`. That is the model's doing, so the oracle does not match. */
export function absent(path: string, { output }: Observation, expected: () => string): LazyMatch {
  return {
    matches: false,
    explain() {
      const inOutput = /\boutput\b/.test(path)
      const isProse = inOutput && typeof output === 'string' && parseOutput(output) === undefined
      return {
        evidence: `The run has no ${code(path)}${isProse ? `; the output ${notJson(output)}` : ''}.`,
        expected: expected(),
        observed: inOutput ? `no such field in ${shown(output)}` : 'no such field',
      }
    },
  }
}
