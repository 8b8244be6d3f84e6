import * as z from 'zod'
import { jsonValue } from '../../domain/json-value.ts'
import { code } from '../../domain/text.ts'
import { pathText } from '../../expressions/syntax.ts'
import { defineOracle } from '../oracle.ts'
import { quote, shown } from '../quote.ts'
import { subsetDifference } from '../values/subset.ts'

export const finalState = defineOracle({
  name: 'final_state',
  summary: "the reply's `state` has these values",
  options: z.strictObject({ state: jsonValue.describe('What the state holds. Its objects may have more keys.') }),
  effects: { state: 'conditions' },
  seeks: 'answer',
  layer: 'routing',
  needs: ['state'],
  wholeRun: true,
  check(run, { state }) {
    const difference = subsetDifference(run.state, state)
    return {
      matches: !difference,
      explain() {
        if (!difference)
          return {
            evidence: `The state has ${quote(state)}.`,
            expected: `a state without ${shown(state)}`,
            observed: shown(run.state),
          }
        const { path, wanted, found } = difference
        return {
          evidence: `${code(pathText(['state', ...path]))} is ${found === undefined ? 'missing' : quote(found)}; expected ${quote(wanted)}.`,
          expected: shown(state),
          observed: shown(run.state),
        }
      },
    }
  },
})
