import { expect, test } from 'vitest'
import { checkRuns, outputs, required } from '#testing/checks'
import { scriptedModel } from '#testing/models'
import { aSuite } from '#testing/samples'
import type { JsonObject } from '../../domain/json.ts'
import { inspectOracle } from '../inspect-oracle.ts'

const REPLY = 'Sorry, Ada! The Team plan ends on 30 September, after two weeks. It costs €1,249.50, with no fee on top.'
const reads = required('expr', { expr: 'claims.c == claims.c' })
const schema = {
  type: 'object',
  required: ['plan'],
  properties: { plan: { type: 'string' }, price: { type: 'number' }, tone: { enum: ['warm', 'cold'] } },
}

async function extracted(claim: JsonObject, answer: object) {
  const { models } = await scriptedModel(() => JSON.stringify(answer))
  const { runs } = await checkRuns([reads], outputs(REPLY), {
    suite: { models, claims: { c: { ask: '?', ...claim } } },
  })
  return runs[0]!
}

test.each<[JsonObject, { value: unknown; quote?: string }]>([
  [{ type: 'number' }, { value: 1249.5 }],
  [{ type: 'integer' }, { value: 14 }],
  [{ type: 'number' }, { value: 0, quote: 'no fee' }],
  [{ type: 'date' }, { value: '--09-30' }],
  [{ type: 'date' }, { value: '2026-09-30' }],
  [{}, { value: 'team plan' }],
  [{}, { value: 'EUR 1249.50' }],
  [{}, { value: null }],
  [{ type: 'boolean' }, { value: true, quote: 'Sorry, Ada' }],
  [{ type: 'boolean' }, { value: false }],
  [{ values: ['apology', 'none'] }, { value: 'apology', quote: 'Sorry' }],
  [{ schema }, { value: { plan: 'Team', price: 1249.5, tone: 'warm' }, quote: 'The Team plan' }],
])('%j takes %j', async (claim, answer) => {
  expect((await extracted(claim, answer)).claims).toEqual({ c: answer.value })
})

test.each<[JsonObject, object, string]>([
  [{ type: 'number' }, { value: 249.5, quote: 'It costs' }, 'does not hold'],
  [{ type: 'integer' }, { value: 30 }, 'does not hold'],
  [{ type: 'date' }, { value: '2026-09-29' }, 'does not hold'],
  [{}, { value: 'Tea' }, 'does not hold'],
  [{}, { value: 'two weeks of free support' }, 'does not hold'],
  [{ type: 'boolean' }, { value: true, quote: 'You get a refund' }, 'does not hold'],
  [{ values: ['apology', 'none'] }, { value: 'apology' }, 'does not hold'],
  [{ schema }, { value: { plan: 'Team', price: 99 } }, '`99`'],
  [{ schema }, { value: { price: 1249.5 } }, 'no usable answer'],
  [{ type: 'integer' }, { value: 'soon' }, 'no usable answer'],
])('%j with %j is an error', async (claim, answer, words) => {
  expect((await extracted(claim, answer)).outcomes.p).toMatchObject({
    status: 'error',
    evidence: expect.stringContaining(words),
  })
})

test('a schema that is not valid is refused while the suite loads', async () => {
  const suite = aSuite({ claims: { c: { ask: '?', schema: { type: 'objekt' } } } })
  const { issues } = await inspectOracle('expr', reads.options, suite, { relation: false })
  expect(issues[0]?.message).toContain('The schema of the claim `c` is not valid')
})
