import { bundled } from '#testing/bundled'
import { calls, checkRuns, forbidden, outcomeOn, outputs, required, statuses } from '#testing/checks'
import { folder } from '#testing/files'
import { testHost } from '#testing/host'
import { expect, test } from 'vitest'
import { UsageError } from '../../domain/problem.ts'

const setting = async (files: Record<string, string>) => ({
  suite: { dir: folder(files) },
  host: testHost({ runtimeDir: await bundled() }),
})

test('a function gets the run and its options, and its reason is shown', async () => {
  const files = {
    'a.mjs': `export const divides = (run, { by }) => ({ pass: run.output % by === 0, reason: run.input + ' leaves ' + run.output % by })`,
  }
  const { runs } = await checkRuns(
    [required('custom', { module: 'a.mjs#divides', options: { by: 3 } })],
    outputs(6, 7),
    await setting(files),
  )
  expect(runs.map((run) => run.outcomes.p)).toEqual([
    { status: 'pass' },
    { status: 'fail', evidence: 'hello leaves 1' },
  ])
})

test('in Python too', async () => {
  const files = { 'a.py': 'def is_long(run, options):\n    return len(run["output"]) > 2\n' }
  expect(
    await statuses(required('custom', { python: 'a.py#is_long' }), outputs('abc', 'a', 1), await setting(files)),
  ).toBe('pass fail error')
})

test('a throw, or an answer that is not yes or no, is an error even when negated', async () => {
  const files = {
    'a.mjs': `export default ({ output }) => { if (output === 'throw') throw new Error('boom'); return output ?? undefined }`,
  }
  const replies = outputs('throw', null, 0, { pass: 'no' }, false)
  expect(await statuses(forbidden('custom', { module: 'a.mjs' }), replies, await setting(files))).toBe(
    'error error error error pass',
  )
})

test('a function that hangs is stopped', async () => {
  const files = { 'a.mjs': 'export default () => { for (;;); }' }
  const outcome = await outcomeOn(
    forbidden('custom', { module: 'a.mjs', timeout_ms: 2000 }),
    { output: 1 },
    await setting(files),
  )
  expect(outcome).toMatchObject({ status: 'error', evidence: expect.stringContaining('Timed out') })
})

test('evidence that it needs must be there', async () => {
  const property = forbidden('custom', { module: 'a.mjs', needs: ['tool_calls'] })
  expect(
    await statuses(
      property,
      [{ output: 1 }, { tool_calls: [] }],
      await setting({ 'a.mjs': 'export default () => false' }),
    ),
  ).toBe('error pass')
})

test('a missing export is refused before any run', async () => {
  const checking = checkRuns(
    [required('custom', { module: 'a.mjs#other' })],
    [],
    await setting({ 'a.mjs': 'export default () => true' }),
  )
  await expect(checking).rejects.toThrow(UsageError)
})

test('a definition says what it needs, and parses its options', async () => {
  const files = {
    'a.mjs': `export default {
      needs: ['tool_calls'],
      options: { parse: (options) => ({ most: 1, ...options }) },
      check: (run, { most }) => ({ matches: run.tool_calls.length <= most, evidence: 'The most is ' + most }),
    }`,
  }
  const { runs } = await checkRuns(
    [required('custom', { module: 'a.mjs' })],
    [calls('a'), calls('a', 'b'), {}],
    await setting(files),
  )
  expect(runs.map((run) => run.outcomes.p)).toMatchObject([
    { status: 'pass' },
    { status: 'fail', evidence: 'The most is 1' },
    { status: 'error' },
  ])
})
