import { expect, onTestFinished, test } from 'vitest'
import { bundled } from '#testing/bundled'
import { folder } from '#testing/files'
import { testHost } from '#testing/host'
import { openFunction } from './user-function.ts'

const dir = folder({
  'add.mjs': 'export const add = (a, b) => a.n + b',
  'add.py': 'def add(a, b):\n    return a["n"] + b',
  'defined.mjs': `export const long = { needs: ['output'], options: { parse: (given) => ({ min: 2, ...given }) }, check: (run, { min }) => run.output.length >= min }`,
  'defined.py':
    'class Long:\n    needs = ["output"]\n    def check(self, run, options): return len(run["output"]) >= 2\nlong = Long()',
  'broken.mjs': 'import "not-installed"',
})
const open = async (source: Parameters<typeof openFunction>[0]) =>
  openFunction(source, { dir, timeoutMs: 60_000 }, testHost({ runtimeDir: await bundled() }))

test.each([{ module: 'add.mjs#add' }, { python: 'add.py#add' }])(
  '%j is called with its arguments, and survives an error',
  async (source) => {
    const add = await open(source)
    onTestFinished(() => add.close())
    await expect(add.call([null, 1])).rejects.toThrow('TypeError')
    expect(await add.call([{ n: 2 }, 3])).toBe(5)
  },
)

test('a file that is missing or does not load is a usage error', async () => {
  await expect(open({ module: 'gone.mjs' })).rejects.toMatchObject({ name: 'UsageError' })
  await expect(open({ module: 'broken.mjs' })).rejects.toMatchObject({
    name: 'UsageError',
    message: expect.stringContaining('not-installed'),
  })
})

test.each([{ module: 'defined.mjs#long' }, { python: 'defined.py#long' }])(
  '%j, a definition, checks only what has its evidence',
  async (source) => {
    const long = await open(source)
    onTestFinished(() => long.close())
    expect([await long.call([{ output: 'ab' }, {}]), await long.call([{ output: 'a' }, {}])]).toEqual([true, false])
    await expect(long.call([{}, {}])).rejects.toThrow('The run has no output to check.')
  },
)
