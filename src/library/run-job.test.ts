import path from 'node:path'
import { bundled } from '#testing/bundled'
import { folder } from '#testing/files'
import { invariant } from '#testing/project'
import { expect, test } from 'vitest'
import { runFromOptions } from './run-job.ts'
import type { RunOptions } from './run-options.ts'

const suite = (name: string) => ({
  name,
  target: { module: 'app.mjs' },
  cases: [{ id: 'a', input: 1 }],
  required_properties: [invariant('p', 'equals', { value: 1 })],
  scope: ['src/**'],
})
const FILES = { 'passband.yml': suite('one'), 'other.yml': suite('other'), 'app.mjs': 'export default () => 1' }

test.each([
  [{ basline: 'main.json' }, /Unknown key `basline`.*Did you mean `baseline`/s],
  [{ cases: 'a' }, /cases`.*list/s],
  [{ cwd: new URL('file:///app') }, /cwd`.*text/s],
  [{ seed: -1 }, /seed`.*at least 0/s],
])('the options %j are refused', async (options, message) => {
  await expect(runFromOptions('check', options as RunOptions, '')).rejects.toThrow(message)
})

test("one suite's baseline does not replace another's", async () => {
  const [cwd, runtimeDir] = [folder(FILES), await bundled()]
  await runFromOptions('baseline', { cwd }, runtimeDir)
  await expect(runFromOptions('baseline', { cwd, config: 'other.yml' }, runtimeDir)).rejects.toThrow('the suite `one`')
})

test('an absolute changed path selects as one from the root does', async () => {
  const cwd = folder(FILES)
  const { cases } = await runFromOptions('check', { cwd, changed: [path.join(cwd, 'src/prompt.txt')] }, await bundled())
  expect(cases.map(({ id }) => id)).toEqual(['a'])
})
