import * as z from 'zod'
import { asText, isObject } from '../../domain/json.ts'
import { CheckError, defineOracle } from '../oracle.ts'
import { quote } from '../quote.ts'

export const testPassed = defineOracle({
  name: 'test_passed',
  summary: 'the test passed. The cases of a `tests` target and of JUnit files have this property without asking',
  options: z.strictObject({}),
  needs: ['output', 'state'],
  isLinear: true,
  check({ output = '', state }) {
    const { test, detail } = isObject(state) ? state : {}
    if (test === 'passed') return { matches: true, evidence: 'The test passed.' }
    if (test !== 'failed') throw new CheckError('The run is no test. Use a `tests` target, or JUnit files.')
    const evidence = `The test failed: ${quote(output)}`
    return { matches: false, evidence, detail: detail === undefined ? undefined : asText(detail) }
  },
})
