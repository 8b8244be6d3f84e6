import { execFile, execFileSync, spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { bundled } from '#testing/bundled'
import { folder, ROOT } from '#testing/files'
import { repository } from '#testing/repository'

const read = (file: string) => fs.readFileSync(path.join(ROOT, file), 'utf8')
const filesIn = (dir: string) => fs.readdirSync(path.join(ROOT, dir)).map((name) => `${dir}/${name}`)
const WORKFLOWS = [...filesIn('docs/workflows'), ...filesIn('.github/workflows')]

function readmeWorkflow() {
  const blocks = [...read('README.md').matchAll(/^```ya?ml\n([^]*?)^```/gm)].map(([, block]) => block)
  return blocks.find((block) => block.includes('uses: OWNER/passband@v1'))!
}

function lint(program: string, args: string[], cwd: string) {
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd, encoding: 'utf8' })
  expect(status, `${error ?? ''}${stdout}${stderr}`).toBe(0)
}

/** Runs act and the stand-in GitHub together, in a namespace that has no network but loopback. */
async function underAct(workflow: string) {
  const node24 = process.env.PASSBAND_NODE24
  const PATH = [node24 && path.dirname(node24), process.env.PATH].filter(Boolean).join(path.delimiter)
  const env = { PATH, PASSBAND_TEST_SCRATCH: process.env.PASSBAND_TEST_SCRATCH }
  expect(execFileSync('node', ['--version'], { env, encoding: 'utf8' }), 'Set PASSBAND_NODE24.').toMatch(/^v24\./)

  const action = folder({ 'action.yml': read('action.yml') })
  fs.cpSync(await bundled('action'), path.join(action, 'dist'), { recursive: true })
  const file = path.join(folder({ 'workflow.yml': workflow }), 'workflow.yml')
  const story = [process.execPath, '--import', 'tsx', 'fixtures/testing/github/act-story.ts', file, action]
  const confined = ['-rn', 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh', ...story]
  const { stdout } = await promisify(execFile)('unshare', confined, { cwd: ROOT, env, maxBuffer: 2 ** 26 })
  return JSON.parse(stdout)
}

test("the README's workflow is the basic one", () => {
  expect(readmeWorkflow()).toBe(read('docs/workflows/basic.yml'))
})

test('actionlint finds no fault in any workflow, nor an input that action.yml lacks', () => {
  // actionlint reads the inputs of a local action only.
  const local = WORKFLOWS.map((file) => [
    `.github/workflows/${path.basename(file)}`,
    read(file).replaceAll('OWNER/passband@v1', './'),
  ])
  const { dir } = repository({ ...Object.fromEntries(local), 'action.yml': read('action.yml'), 'dist/action.js': '' })
  lint('actionlint', [], dir)
  lint('actionlint', filesIn('docs/workflows'), ROOT)
})

test('zizmor finds nothing that the docs do not explain', () => {
  lint('zizmor', ['--offline', '--format', 'plain', '--config', '.github/zizmor.yml', 'action.yml', ...WORKFLOWS], ROOT)
})

test.each([
  ["the README's workflow", readmeWorkflow, 0],
  ['the sharded workflow', () => read('docs/workflows/sharded.yml'), 3],
])('under act, %s stores a baseline, blocks a regression and passes its repair', async (_, workflow, shards) => {
  const { pushed, red, green } = await underAct(workflow())
  expect(pushed.code, pushed.log).toBe(0)
  expect(pushed.artifacts).toContainEqual(expect.stringMatching(/^passband-baseline-/))
  expect(red.code, red.log).toBe(1)
  expect(red.comments, red.log).toEqual([expect.stringMatching(/Blocked.*regressed/)])
  expect(red.log).toContain('2 of 4')
  expect(red.artifacts.filter((name: string) => name.startsWith('passband-shard-'))).toHaveLength(shards)
  expect(green.code, green.log).toBe(0)
  expect(green.comments).toEqual([expect.stringContaining('✅')])
})
