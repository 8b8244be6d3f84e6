import path from 'node:path'
import { folder, writeFiles } from '#testing/files'
import { aSuite } from '#testing/samples'
import { expect, test } from 'vitest'
import type { JsonObject } from '../domain/json.ts'
import { inspectOracle } from './inspect-oracle.ts'
import { ORACLES } from './list.ts'

const inspect = (name: string, options: JsonObject, suite = {}, relation = false) =>
  inspectOracle(name, options, aSuite(suite), { relation })

test('no two oracles have one name', () => {
  expect(new Set(ORACLES.map(({ name }) => name)).size).toBe(ORACLES.length)
})

test.each([
  ['equal', {}, 'oracle', 'Did you mean `equals`?'],
  ['equals', {}, 'value', 'is missing'],
  ['equals', { valeu: '{{ input }}' }, 'valeu', 'Did you mean `value`?'],
  ['equals', { value: '{{ expcted.x }}' }, 'value', 'Did you mean `expected`?'],
  ['equals', { value: 1, path: 'original.output' }, 'path', 'unknown name `original`'],
  ['equals', { value: 1, path: 'claims.fee' }, 'path', 'no claim `fee`'],
  ['range', { max: 1, path: 'usage.cost' }, 'path', '`cost_usd`'],
  ['range', {}, '', 'needs'],
  ['range', { min: 2, max: 1 }, 'min', 'nothing could match'],
  ['range', { max: 1, tolerance: { kind: 'business' } }, 'tolerance.reason', 'is missing'],
  ['regex', { pattern: '(' }, 'pattern', 'not a JavaScript pattern'],
  ['expr', { expr: 'size(output)' }, 'expr', 'not true or false'],
  ['expr', { expr: '"{{ output }}" == "a"' }, 'expr', 'Leave out the braces'],
  ['json_schema', { schema: 'none.json' }, 'schema', 'does not exist'],
  ['json_schema', { schema: { type: 'text' } }, 'schema', 'cannot be used'],
  ['json_schema', { schema: { requried: ['a'] } }, 'schema', 'Did you mean `required`?'],
  ['tool_states', { initial: 'a', states: { a: { next: { go: 'b' } } } }, 'states.a.next.go', 'no state `b`'],
  ['custom', {}, '', 'either `module` or `python`'],
  ['custom', { module: 'none.ts#check' }, 'module', '`none.ts` does not exist'],
])('%s with %j is refused', async (name, options, place, words) => {
  const { issues } = await inspect(name, options as JsonObject)
  expect(issues.map((issue) => issue.path.join('.'))).toEqual([place])
  expect(`${issues[0]?.message} ${issues[0]?.remedy}`).toContain(words)
})

test('a template is checked for each case', async () => {
  const { issues, forCase } = await inspect('range', { max: '{{ expected.most }}' })
  expect(issues).toEqual([])
  const messages = (expected: JsonObject) => forCase({ input: 1, expected }).issues.map(({ message }) => message)
  expect(messages({ most: 3 })).toEqual([])
  expect(messages({})).toEqual([expect.stringContaining('no `expected.most`')])
  expect(messages({ most: '3' })).toEqual([expect.stringContaining('must be a number')])
})

test('a template that would hang the loader is refused', async () => {
  const { forCase } = await inspect('equals', { value: '{{ input.matches("^(a+)+$") }}' })
  expect(forCase({ input: 'aaa' }).issues).toEqual([])
  expect(forCase({ input: `${'a'.repeat(60)}!` }).issues).toMatchObject([
    { path: ['value'], message: expect.stringContaining('takes over 1 s') },
  ])
})

test('an expression needs only the parts of `expected` that it does not guard', async () => {
  const issues = async (expr: string) => (await inspect('expr', { expr })).forCase({ input: 1 }).issues
  expect(await issues('output == expected.fee')).toHaveLength(1)
  expect(await issues('!has(expected.fee) || output == expected.fee')).toEqual([])
})

test('a property depends on the parts of `expected` that it reads, and no others', async () => {
  const { forCase } = await inspect('expr', { expr: 'output == expected.a.b' })
  const reads = (b: number, c: number) => forCase({ input: 1, expected: { a: { b, c } } }).reads
  expect(reads(1, 2)).toEqual(reads(1, 3))
  expect(reads(1, 2)).not.toEqual(reads(2, 2))
})

test('the identity covers the contents of files, referenced ones too, but not their line endings', async () => {
  const dir = folder({ 'a.json': { $ref: 'b.yml' }, 'b.yml': 'type: string\n' })
  const identity = async () => (await inspect('json_schema', { schema: 'a.json' }, { dir })).identity
  const before = await identity()
  expect(
    (await inspect('json_schema', { schema: 'a.json' }, { dir })).files.map((file) => path.basename(file)),
  ).toEqual(['a.json', 'b.yml'])
  writeFiles(dir, { 'b.yml': 'type: string\r\n' })
  expect(await identity()).toEqual(before)
  writeFiles(dir, { 'b.yml': 'type: number\n' })
  expect(await identity()).not.toEqual(before)
})

test('the identity covers the claims read and their model, without its key or address', async () => {
  const models = { judge: { provider: 'openai', model: 'm-1', api_key: 'the-key', base_url: 'the-address' } }
  const claims = { read: { ask: 'Asked?' }, unread: { pattern: 'unread' } }
  const inspection = await inspect('expr', { expr: 'claims.read == "a"' }, { models, claims })
  expect(inspection.models).toEqual(['judge'])
  expect(JSON.stringify(inspection.identity).match(/m-1|Asked|the-key|the-address|unread/g)).toEqual(['m-1', 'Asked'])
})
