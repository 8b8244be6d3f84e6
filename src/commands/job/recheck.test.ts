import { execFileSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { project, rated } from '#testing/project'

/** The application needs a file that only the set-up command makes. DRIFT is the provider getting worse. */
const app = (quality: number) => `import fs from 'node:fs'
  fs.readFileSync(new URL('installed', import.meta.url))
  export default ({ seed }) => seed % 100 < (process.env.DRIFT ? 0.4 : 1) * ${quality}`

async function repository(setup: string) {
  const example = project({
    'passband.yml': {
      target: { module: 'app.mjs', concurrency: 2 },
      cases: Array.from({ length: 10 }, (_, i) => ({ id: `c${i}`, input: i })),
      required_properties: [rated('correct', 'equals', { value: true })],
      gate: { recheck: { setup } },
    },
    'app.mjs': app(95),
    '.gitignore': 'installed\n.passband\n',
    installed: '',
  })
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...args], {
      cwd: example.dir,
    }).toString()
  git('init', '-q')
  git('add', '.')
  git('commit', '-qm', 'Start')
  const { asBaseline } = await example.passband(['baseline', '--seed', '1'])
  return { ...example, git, check: (env = {}) => example.passband(['run', ...asBaseline, '--seed', '2'], env) }
}

test('drift is cleared, and a real regression is confirmed', async () => {
  const { check, write, git } = await repository('echo > installed')
  const drifted = await check({ DRIFT: '1' })
  expect(
    [drifted.code, drifted.result.recheck?.some(({ confirmed }) => confirmed), drifted.result.spent.calls],
    drifted.log,
  ).toEqual([0, false, 300])
  write({ 'app.mjs': app(40) })
  const harmed = await check()
  expect([harmed.code, harmed.result.recheck?.map(({ confirmed }) => confirmed)]).toEqual([1, [true]])
  expect(git('worktree', 'list').trim().split('\n')).toHaveLength(1)
})

test.each(['exit 1', 'echo forgot to install'])('a base that cannot run (%s) clears nothing', async (setup) => {
  const job = await (await repository(setup)).check({ DRIFT: '1' })
  expect([job.code, job.result.warnings.map(({ kind }) => kind)]).toEqual([
    1,
    expect.arrayContaining(['recheck_failed']),
  ])
})
