import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { folder, ROOT } from '#testing/files'
import { testHost } from '#testing/host'
import { project } from '#testing/project'
import { repository } from '#testing/repository'
import { readData } from '../files/read-data.ts'
import { loadSuite } from '../suite/load-suite.ts'
import { init, type InitOptions } from './init.ts'

const WORKFLOW = '.github/workflows/passband.yml'
const read = (dir: string, name: string) => fs.readFileSync(path.join(dir, name), 'utf8')

function initIn(cwd: string, more: Partial<InitOptions> = {}) {
  const options = { suite: path.join(cwd, 'passband.yml'), out: path.join(cwd, '.passband'), workflow: true, ...more }
  return init(options, testHost({ cwd }))
}

async function stepsOf(file: string) {
  const { jobs } = (await readData(file)) as any
  return (Object.values(jobs)[0] as any).steps
}

test.each([
  ['passband-target.mjs', {}],
  ['passband-target.ts', { 'package.json': {}, 'tsconfig.json': {} }],
  ['passband-target.mjs', { 'tsconfig.json': { compilerOptions: { rootDir: 'src' } } }],
  ['passband_target.py', { 'pyproject.toml': '', 'package.json': { devDependencies: { passband: '1' } } }],
])('the starter with %s passes, and blocks once its fee is wrong', async (target, files) => {
  const app = project(files)
  expect((await app.passband(['init'])).log).toContain(`Call your application in ${target}`)
  expect((await app.passband(['run'])).result).toMatchObject({ verdict: 'pass', errors: 0, runs: 6 })
  app.write({ 'passband-cases.yml': app.read('passband-cases.yml').replace('costs €49', 'costs €59') })
  expect((await app.passband(['run'])).code).toBe(1)
})

test('with nothing to install, the workflow is the documented one', async () => {
  const dir = folder()
  await initIn(dir)
  expect(read(dir, WORKFLOW)).toBe(read(ROOT, 'docs/workflows/basic.yml'))
})

test.each([
  [{ 'package.json': {}, 'package-lock.json': {} }, 'npm ci'],
  [{ 'package.json': {}, 'pnpm-lock.yaml': '' }, 'pnpm install --frozen-lockfile'],
  [{ 'package.json': {}, 'yarn.lock': '__metadata:\n' }, 'yarn install --immutable'],
  [{ 'package.json': 'not JSON' }, 'npm install'],
  [{ 'pyproject.toml': '[project]', 'uv.lock': '' }, 'uv sync --locked'],
  [{ 'pyproject.toml': '[project]' }, 'pip install .'],
])('the workflow installs %j', async (files, command) => {
  const dir = folder(files)
  await initIn(dir)
  expect((await stepsOf(path.join(dir, WORKFLOW)))[2].run).toContain(command)
})

test('in a subfolder, the workflow goes to the root and has a job of its own', async () => {
  const { dir, git } = repository({
    'my apps/café/requirements.txt': '',
    '.python-version': '3.12',
    'package.json': {},
  })
  git('branch', '--move', 'develop')
  const { workflow } = await initIn(path.join(dir, 'my apps/café'))
  expect(workflow).toMatchObject({ job: 'passband-my-apps-cafe', branch: 'develop' })
  expect(fs.readdirSync(path.join(dir, '.github/workflows'))).toEqual(['passband-my-apps-cafe.yml'])
  expect((await stepsOf(workflow!.file)).slice(1)).toEqual([
    { uses: 'actions/setup-python@v6', with: { 'python-version-file': '.python-version' } },
    { run: 'pip install -r requirements.txt', 'working-directory': 'my apps/café' },
    { uses: 'OWNER/passband@v1', with: { config: 'my apps/café/passband.yml', blame: true } },
  ])
  expect(git('status', '--porcelain', '--untracked-files')).not.toContain('.passband/')
})

test.each([
  ['ts', '{ "compilerOptions": {\n // "outDir": "out"\n} }'],
  ['ts', { compilerOptions: { outDir: 'out' }, include: ['src/**/*'] }],
  ['mjs', { compilerOptions: { outDir: 'out' }, include: ['**/*.ts'] }],
])('the target is .%s beside %j, so that it stays out of the build', async (extension, config) => {
  expect((await initIn(folder({ 'tsconfig.json': config }))).target).toMatch(new RegExp(`\\.${extension}$`))
})

test.each([
  [{ 'uv.lock': '', 'app/requirements.txt': '' }, 'pip install -r', 'app'],
  [{ 'uv.lock': '', 'app/pyproject.toml': '[project]' }, 'uv sync', undefined],
  [{ 'pnpm-lock.yaml': '', 'app/package.json': {}, 'app/package-lock.json': {} }, 'npm ci', 'app'],
])('in a subfolder of %j, the nearest lockfile decides', async (files, command, where) => {
  const { workflow } = await initIn(path.join(repository(files).dir, 'app'))
  const step = (await stepsOf(workflow!.file))[2]
  expect([step.run, step['working-directory']]).toEqual([expect.stringContaining(command), where])
})

test('it offers to convert a promptfoo configuration', async () => {
  const files = { 'promptfooconfig.yaml': { providers: ['echo'] }, 'package.json': {} }
  const answering = (answer: string) => initIn(folder(files), { workflow: false, ask: async () => answer })
  expect([(await answering('')).isConverted, (await answering('no')).isConverted]).toEqual([true, false])
  expect((await project(files).passband(['init'])).log).toContain('passband init --from promptfooconfig.yaml')
})

test('it keeps packages out of git', async () => {
  const app = project({ 'requirements.txt': '', '.venv/pyvenv.cfg': '', 'node_modules/a': '' })
  await app.passband(['init'])
  expect(app.read('.gitignore')).toMatch(/^node_modules\/\n.*\.passband\//)
})

test('a suite in a new folder loads', async () => {
  const dir = folder()
  const suite = path.join(dir, 'evals/my chat.yml')
  await initIn(dir, { suite, language: 'python' })
  expect((await loadSuite(suite, testHost())).cases).toHaveLength(3)
})

test('the workflow uses the repository that Passband was installed from', async () => {
  const dir = folder({ 'package.json': { devDependencies: { passband: 'github:acme/passband#v1.2.0' } } })
  expect((await initIn(dir)).workflow?.lacksOwner).toBe(false)
  expect(read(dir, WORKFLOW)).toContain('uses: acme/passband@v1.2.0')
})

test('it replaces nothing, and a second time changes nothing', async () => {
  const dir = folder({ 'passband.yml': 'mine', [WORKFLOW]: 'mine', '.gitignore': 'dist\r\n.env' })
  await initIn(dir)
  const { written } = await initIn(dir)
  expect(written.map(({ action }) => action)).toEqual(['kept', 'kept'])
  expect([read(dir, 'passband.yml'), read(dir, WORKFLOW)]).toEqual(['mine', 'mine'])
  expect(read(dir, '.gitignore')).toBe('dist\r\n.env\r\n.passband/\r\n')
  expect(fs.existsSync(path.join(dir, 'passband-cases.yml'))).toBe(false)
})

test('it asks what the files do not show, until it understands', async () => {
  const answers = ['ruby', 'py', 'two words', 'acme']
  const dir = folder()
  const { target } = await initIn(dir, { ask: async () => answers.shift()! })
  expect([path.basename(target!), answers]).toEqual(['passband_target.py', []])
  expect(read(dir, WORKFLOW)).toContain('uses: acme/passband@v1')
})

test('bad input is refused', async () => {
  const dir = folder({ '.github': 'a file' })
  await expect(initIn(dir, { action: 'acme' })).rejects.toThrow('names no Action')
  await expect(initIn(dir, { suite: path.join(dir, 'suite.json') })).rejects.toThrow('written in YAML')
  await expect(initIn(dir)).rejects.toThrow('cannot be written')
  await expect(initIn(dir, { from: path.join(dir, 'promptfooconfig.yaml') })).rejects.toThrow('exists already')
})

test('it finds an application in a subfolder, calls it through the gateway, and installs it in the workflow', async () => {
  const app = project({
    '.git/HEAD': '',
    'backend/requirements.txt': 'openai\n',
    'backend/.env.example': 'OPENAI_API_KEY=\nSEARCH_TOKEN=\nPORT=80\n',
    'backend/bot/llm.py': 'def connect():\n    import openai\n',
    'backend/bot/main.py':
      'from bot import llm\n\ndef load(path): ...\n\ndef answer(question, tone="calm"):\n    return "You said " + question\n',
  })
  expect((await app.passband(['init'])).log).toContain('Check that `answer` in backend/bot/main.py')
  expect(app.read('passband.yml')).toMatch(/^gateway: true/m)
  expect(app.read(WORKFLOW)).toMatch(/requirements.txt\n +working-directory: backend.*SEARCH_TOKEN/s)
  expect((await app.passband(['run'])).runs()[0].output).toMatch(/^You said /)
})

test('it names the line that is left to write', async () => {
  const app = project({
    'package.json': {},
    'src/chat.js': "import 'openai'\nexport async function chat(message, session) {}",
  })
  expect((await app.passband(['init'])).log).toContain(
    'Finish line 4 of passband-target.mjs: `chat` also needs `session`',
  )
})
