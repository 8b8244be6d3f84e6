import fs from 'node:fs'
import path from 'node:path'
import { call } from '#testing/checks'
import { folder, jsonLines, writeFiles } from '#testing/files'
import { testHost } from '#testing/host'
import { invariant, project } from '#testing/project'
import { expect, test } from 'vitest'
import { loadSuite } from '../suite/load-suite.ts'
import { updateGolden } from './golden.ts'

const golden = (more = {}) => invariant('route', 'golden_trace', { file: 'golden/traces.yml', ...more })

async function update(traces: (object[] | undefined)[], suite: object, files = {}) {
  const dir = folder({
    'passband.yml': { target: { recorded: 'runs.jsonl' }, cases: [{ id: 'a', input: 1 }], ...suite },
    'runs.jsonl': jsonLines(traces.map((tool_calls) => ({ case_id: 'a', output: '', tool_calls }))),
  })
  writeFiles(dir, files)
  const host = testHost({ cwd: dir })
  const { updates } = await updateGolden(
    await loadSuite(path.join(dir, 'passband.yml'), host),
    { selection: { tier: 'scheduled' } },
    host,
  )
  const file = path.join(dir, 'golden/traces.yml')
  return { updates, text: fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : undefined }
}

test('a trace is normalised: chosen arguments, masks, ignored tools, and independent calls in any order', async () => {
  const options = {
    args: { pay: ['key', 'note'] },
    mask: ['key'],
    mask_values: ['timestamp'],
    ignore: ['log'],
    any_order: ['plan', 'orders'],
  }
  const { updates } = await update(
    [
      [call('plan', { q: 1 }), call('orders'), call('pay', { key: 'a', note: 'at 2026-01-01T10:00:00Z', other: 1 })],
      [call('orders'), call('log'), call('plan', { q: 2 }), call('pay', { key: 'b', note: 'at 2026-02-02T11:00:00Z' })],
    ],
    { trace_constraints: [golden(options)] },
  )
  expect(updates).toMatchObject([
    { status: 'new', diff: ['+ orders', '+ plan', '+ pay {"key":"<masked>","note":"at <timestamp>"}'] },
  ])
})

test.each([
  [
    'runs differ',
    [
      [call('a'), call('b')],
      [call('b'), call('a')],
    ],
    {},
  ],
  ['no trace', [undefined], {}],
  ['violates `never`', [[call('a')]], { forbidden_properties: [invariant('never', 'tool_called', { tool: 'a' })] }],
  ['redacted data', [[call('a', { who: 'C-1842' })]], { redact: { patterns: ['C-\\d+'] } }],
])('nothing is stored when: %s', async (words, traces, suite) => {
  const { updates, text } = await update(traces, { trace_constraints: [golden()], ...suite })
  expect(updates).toMatchObject([{ status: 'refused', reason: expect.stringContaining(words) }])
  expect(text).toBeUndefined()
})

test('the trace of a case that is gone is removed', async () => {
  const { updates, text } = await update(
    [[]],
    { trace_constraints: [golden()] },
    { 'golden/traces.yml': { a: [], gone: [{ tool: 'x' }] } },
  )
  expect(updates.map(({ caseId, status }) => `${caseId} ${status}`)).toEqual(['a unchanged', 'gone removed'])
  expect(text).not.toContain('gone')
})

test('a missing trace is an error, a mismatch shows as a diff, and one command mends both', async () => {
  const app = (amount: number) =>
    `export default () => ({ tool_calls: [{ name: 'login', arguments: {} }, { name: 'refund', arguments: { amount: ${amount} } }] })`
  const { passband, write } = project({
    'passband.yml': { target: { module: 'app.mjs' }, cases: [{ id: 'a', input: 1 }], trace_constraints: [golden()] },
    'app.mjs': app(5),
  })
  expect((await passband(['run'])).code).toBe(3)
  expect((await passband(['golden'])).log).toContain('1 golden trace updated')
  write({ 'app.mjs': app(50) })
  const blocked = await passband(['run'])
  expect(blocked.code).toBe(1)
  expect(blocked.runs()[0].outcomes.route.detail).toBe('  login\n- refund {"amount":5}\n+ refund {"amount":50}')
  expect((await passband(['golden', '--case', 'a'])).code).toBe(0)
  expect((await passband(['run'])).code).toBe(0)
}, 60_000)
