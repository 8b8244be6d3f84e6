import { invariant, rated } from '#testing/project'
import { Ajv } from 'ajv'
import { expect, test } from 'vitest'
import { ORACLES } from '../oracles/list.ts'
import { caseFileJsonSchema, suiteJsonSchema } from './json-schema.ts'

const ajv = new Ajv({ strictTypes: false, validateFormats: false, code: { optimize: false }, inlineRefs: false })
const isSuite = ajv.compile(suiteJsonSchema())
const isCaseFile = ajv.compile(caseFileJsonSchema())

const CASE = {
  id: 'a',
  slices: ['billing'],
  input: { message: 'Hello' },
  context: ['A fee applies.', { id: 'fees', text: '€49', score: 1 }],
  tools: { refund: { result: { lines: [1] } } },
}
const SUITE = {
  target: { http: { url: '${URL}', headers: { authorization: 'Bearer ${KEY}' } }, concurrency: '${N}', timeout: '30s' },
  cases: ['cases/*.yml', CASE],
  environment: { mode: '${MODE}', clock: '2026-07-14T09:00:00Z' },
  models: { judge: { provider: 'openai', model: 'm', parameters: { temperature: 0 } } },
  required_properties: [rated('fee', 'range', { max: '{{ expected.most }}', require: '18/20', turn: 'last' })],
  trace_constraints: [invariant('tools', 'tools_within', { tools: '{{ expected.tools }}', slices: ['billing'] })],
  relations: [
    invariant('follows', 'contains', { value: '14', change: { replace_in_context: { from: '30', to: '14' } } }),
  ],
  select: [{ paths: ['prompts/**'], slices: ['billing'] }],
  gate: { recheck: true, floors: { billing: 0.9 } },
  waivers: [{ property: 'tools', reason: 'known', until: '2030-01-01' }],
  setup: 'make up',
}

test('a good suite and good case files are accepted', () => {
  isSuite(SUITE)
  expect(isSuite.errors).toBeNull()
  expect([CASE, [CASE], { cases: [CASE] }].map((file) => isCaseFile(file))).toEqual([true, true, true])
})

test.each([
  ['"select"', '"selcet"'],
  ['"recheck"', '"rechek"'],
  ['"http"', '"htpp"'],
  ['"headers"', '"header"'],
  ['"max"', '"maximum"'],
  ['"range"', '"rnage"'],
  ['"blocking"', '"block"'],
  ['"severity":"blocking",', ''],
  ['"{{ expected.most }}"', '"five"'],
  ['"${MODE}"', '"reply"'],
  ['"replace_in_context"', '"replace"'],
  ['"input"', '"inputs"'],
  ['"result"', '"results"'],
])('a suite with %s as %s is refused', (right, wrong) => {
  expect(isSuite(JSON.parse(JSON.stringify(SUITE).replace(right, wrong)))).toBe(false)
})

test('a case needs an input and takes no unknown key', () => {
  expect([{ id: 'a' }, [{ ...CASE, slice: 'x' }]].map((file) => isCaseFile(file))).toEqual([false, false])
})

test('every oracle is offered', () => {
  const text = JSON.stringify(suiteJsonSchema())
  for (const { name } of ORACLES) expect(text).toContain(`{"const":"${name}","description":"Matches when `)
})
