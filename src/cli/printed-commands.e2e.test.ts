import { spawnSync } from 'node:child_process'
import path from 'node:path'
import { expect, test } from 'vitest'
import { bundled } from '#testing/bundled'
import { invariant, project } from '#testing/project'

test('the command that is printed reproduces the violation from the folder where the user stands', async () => {
  const { dir } = project({
    'evals/passband.yml': {
      target: { module: 'app.mjs' },
      cases: [{ id: 'a', input: 1 }],
      required_properties: [invariant('sound', 'equals', { value: true })],
    },
    'evals/app.mjs': 'export default ({ run }) => run !== 7',
  })
  spawnSync('git', ['init'], { cwd: dir })
  const cli = path.join(await bundled('cli'), 'cli.js')
  const passband = (args: string[]) =>
    spawnSync(process.execPath, [cli, ...args], { cwd: path.join(dir, 'evals'), encoding: 'utf8' })
  const printed = /\$ passband (run .*)/.exec(passband(['run', '--runs', '8']).stdout)![1]!
  expect(passband(printed.split(' ')).status).toBe(1)
})
