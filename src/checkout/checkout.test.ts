import { execFileSync, execSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test, vi } from 'vitest'
import { open, printedIn, requestFor, why } from '#testing/checkouts'
import { folder, ROOT, writeFiles } from '#testing/files'
import { gitIn, repository } from '#testing/repository'
import { inspectCheckout, openCheckout } from './checkout.ts'

const read = (file: string) => fs.readFileSync(file, 'utf8')

/** A repository whose second commit is the change. */
function changed(base: Record<string, unknown>, change: Record<string, unknown> = {}) {
  const repo = repository({ '.gitignore': 'node_modules\ndist\n.venv\nindex*\n.env\nnotes\n', ...base })
  repo.commit(change)
  return repo
}

describe('the files', () => {
  test("are the commit's, may be edited in several checkouts at once, and leave the clone as it was", async () => {
    const repo = changed({ 'a/p.txt': 'before' }, { 'a/p.txt': 'after', 'new.txt': '' })
    writeFiles(repo.dir, { 'a/p.txt': 'staged' })
    repo.git('add', '.')
    const state = () => [repo.git('status', '--porcelain'), repo.git('worktree', 'list'), repo.git('reflog')]
    const before = state()
    const [one, other] = await Promise.all([open(repo), open(repo)])
    fs.writeFileSync(one.at(path.join(repo.dir, 'a/p.txt')), 'edited')
    expect([read(other.at('a/p.txt')), fs.existsSync(other.at('new.txt'))]).toEqual(['before', false])
    expect([gitIn(one.root, 'diff', '--name-only'), gitIn(one.root, 'rev-parse', 'HEAD')]).toEqual([
      'a/p.txt',
      repo.first,
    ])
    await one.close()
    expect([fs.existsSync(one.root), read(path.join(repo.dir, 'a/p.txt')), state()]).toEqual([false, 'staged', before])
  })

  test('come to a shallow clone by a fetch, and a commit that is nowhere is named', async () => {
    const repo = changed({ 'p.txt': 'before' }, { 'p.txt': 'after' })
    const dir = repo.shallowClone(repo.git('rev-parse', 'HEAD'))
    const checkouts = await Promise.all([open({ ...repo, dir }), open({ ...repo, dir })])
    expect(checkouts.map(({ at }) => read(at('p.txt')))).toEqual(['before', 'before'])
    expect(await why({ dir, first: '1'.repeat(40) })).toMatch(/could not be fetched.*Fetch it first/)
    expect(await why({ dir: folder(), first: repo.first })).toMatch(/no clone/)
  })

  test('include a submodule at the commit that was pinned', async () => {
    const prompts = repository({ 'p.txt': 'before' })
    const repo = repository({})
    repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', prompts.dir, 'prompts')
    const first = repo.commit()
    prompts.commit({ 'p.txt': 'after' })
    gitIn(path.join(repo.dir, 'prompts'), 'pull')
    repo.commit()
    expect(read((await open({ ...repo, first })).at('prompts/p.txt'))).toBe('before')
    expect(read(path.join(repo.dir, 'prompts/p.txt'))).toBe('after')
  })

  test('are removed after a set-up that fails, which is quoted', async () => {
    const env = { RUNNER_TEMP: folder() }
    expect(await why(changed({}), { setup: 'echo no such package; exit 4', env })).toMatch(/no such package.*Mend/)
    expect(fs.readdirSync(env.RUNNER_TEMP)).toEqual([])
  })

  test('are removed when the job is cancelled', async () => {
    const [env, cancel] = [{ RUNNER_TEMP: folder(), MARK: path.join(folder(), 'began') }, new AbortController()]
    const request = await requestFor(changed({}), { setup: 'touch "$MARK"; sleep 60', env })
    const opening = openCheckout({ ...request, host: { ...request.host, signal: cancel.signal } })
    await vi.waitUntil(() => fs.existsSync(env.MARK), 30_000)
    cancel.abort(new Error('cancelled'))
    await expect(opening).rejects.toThrow('cancelled')
    expect(fs.readdirSync(env.RUNNER_TEMP)).toEqual([])
  })

  test('are removed when the job is killed', async () => {
    const dir = folder({ 'a.txt': '' })
    const script = `import { watchFolder } from './src/processes/watchdog.ts'
      watchFolder(process.argv[1]); process.kill(process.pid, 'SIGKILL')`
    await once(
      spawn(process.execPath, ['--import=tsx', '--input-type=module', '-e', script, dir], { cwd: ROOT }),
      'exit',
    )
    await expect.poll(() => fs.existsSync(dir), { timeout: 30_000 }).toBe(false)
  })
})

describe('build output', () => {
  test.each([
    ['an import', "import './dist/app.js'", 'dist/app.js', {}],
    ['a joined path', "os.path.join(HERE, 'index')", 'index/vectors.bin', {}],
    ['a command', 'command: node dist/app.js', 'dist/app.js', {}],
    ['a file that has a fallback', 'load("index.json") or []', 'index.json', {}],
    ['a glob', "glob('data/*.json')", 'data/index.json', {}],
    ['a Python import', 'from index_table import ROWS', 'index_table.py', {}],
    ['a variable', '', 'index/vectors.bin', { STORE: 'index' }],
    ["a library's own name", '', 'index/chroma.sqlite3', {}],
    ['an untracked file in CI', "open('built.json')", 'built.json', { CI: 'true' }],
  ])('that is read through %s needs a set-up', async (_, app, built, env) => {
    const repo = changed({ app, 'data/kept.txt': '' })
    writeFiles(repo.dir, { [built]: 'of the change' })
    expect(await why(repo, { env })).toMatch(/may need `[\w./]+`.*Set `gate.recheck.setup`/)
    expect(await inspectCheckout(await requestFor(repo, { env }))).toMatchObject({ usable: false })
    expect(await why(repo, { env, readOnly: true })).toBeUndefined()
  })

  test('is built by the set-up, from the commit', async () => {
    const repo = changed({ 'p.txt': 'before', app: "'dist/p.txt'" }, { 'p.txt': 'after' })
    const setup = 'mkdir dist && cp p.txt dist'
    execSync(setup, { cwd: repo.dir })
    expect(read((await open(repo, { setup })).at('dist/p.txt'))).toBe('before')
  })

  test('is left out, and no obstacle, where only prose names it or the job itself made it', async () => {
    const repo = changed({ 'README.md': 'See `notes/`.', app: "# Takes notes in distant places.\nopen('index.db')" })
    writeFiles(repo.dir, { 'notes/a.txt': '', 'dist/a.js': '' })
    const since = Date.now() + 20
    await new Promise((resolve) => setTimeout(resolve, 60))
    writeFiles(repo.dir, { 'index.db': '' })
    expect(fs.readdirSync((await open(repo, { since })).root)).toEqual(['.git', '.gitignore', 'README.md', 'app'])
  })
})

describe('links back into the working tree', () => {
  test('in variables and `.env` lead to the twin', async () => {
    const repo = changed({ 'p.txt': 'before' }, { 'p.txt': 'after' })
    writeFiles(repo.dir, { '.env': `PROMPT=${repo.dir}/p.txt` })
    const env = { PROMPT: `${repo.dir}/p.txt`, DB: `sqlite:///${repo.dir}/db`, OTHER: `${repo.dir}2:/x${repo.dir}` }
    const { host, root, at } = await open(repo, { env })
    expect(host.env).toMatchObject({ PROMPT: `${root}/p.txt`, DB: `sqlite:///${root}/db`, OTHER: env.OTHER })
    expect([host.cwd, read(at('.env'))]).toEqual([root, `PROMPT=${root}/p.txt`])
  })

  const npmProject = (manifest: object) =>
    changed(
      {
        'package.json': manifest,
        'packages/prompts/package.json': { name: 'prompts', version: '1.0.0' },
        'packages/prompts/index.js': 'module.exports = "before"',
        '.gitignore': 'node_modules\npackage-lock.json',
      },
      { 'packages/prompts/index.js': 'module.exports = "after"' },
    )
  const NPM_INSTALL = 'npm install --offline --no-audit --no-fund'

  test('of an npm workspace lead to the twin, also from an installed package', async () => {
    const repo = npmProject({ workspaces: ['packages/*'] })
    execSync(NPM_INSTALL, { cwd: repo.dir })
    writeFiles(repo.dir, { 'node_modules/loader/index.js': 'module.exports = require("prompts")' })
    expect(printedIn(await open(repo), `node -p 'require("prompts") + require("loader")'`)).toBe('beforebefore')
  })

  test('a package that npm copied needs a set-up', async () => {
    const repo = npmProject({ dependencies: { prompts: 'file:packages/prompts' } })
    execSync(`${NPM_INSTALL} --install-links`, { cwd: repo.dir })
    expect(await why(repo)).toContain('packages/prompts/index.js')
  })

  test.each([
    ['inside', (dir: string) => path.join(dir, '.venv')],
    ['outside', () => folder()],
  ])('of a Python environment %s the repository lead to the twin', async (_, place) => {
    const repo = changed(
      { 'src/shop/__init__.py': 'TEXT = "before"' },
      { 'src/shop/__init__.py': 'TEXT = "after"', 'src/added.py': '' },
    )
    const venv = place(repo.dir)
    execFileSync('python3', ['-m', 'venv', '--without-pip', venv])
    writeFiles(venv, { [`lib/${fs.readdirSync(`${venv}/lib`)[0]}/site-packages/shop.pth`]: `${repo.dir}/src\n` })
    const checkout = await open(repo, { env: { PATH: `${venv}/bin:${process.env.PATH}` } })
    expect(printedIn(checkout, 'python3 -c "import shop; print(shop.TEXT)"', { PYTHONPATH: 'lib' })).toBe('before')
    expect(() => printedIn(checkout, 'python3 -c "import added"')).toThrow('No module named')
  })
})

describe('installed dependencies', () => {
  const installed = (base: Record<string, unknown>, change: Record<string, unknown>) => {
    const repo = changed(base, change)
    writeFiles(repo.dir, { 'node_modules/sdk/index.js': 'new' })
    return repo
  }

  test.each([
    ['package.json', { dependencies: { sdk: '1' } }, { dependencies: { sdk: '2' } }],
    ['packages/a/package.json', {}, { devDependencies: { sdk: '2' } }],
    ['package-lock.json', { packages: { sdk: { version: '1' } } }, { packages: { sdk: { version: '2' } } }],
    ['patches/sdk+1.patch', '-a', '-b'],
    ['requirements-dev.txt', 'sdk==1', 'sdk==2'],
    ['uv.lock', 'version = "1"', 'version = "2"'],
    ['pyproject.toml', '[tool.ruff]\n[project]\ndependencies = ["a"]', '[tool.ruff]\n[project]\ndependencies = ["b"]'],
  ])('are not lent after an edit of %s', async (name, before, after) => {
    expect(await why(installed({ [name]: before }, { [name]: after }))).toMatch(`The change edits \`${name}\``)
  })

  test.each([
    ['package.json', { version: '1', scripts: {} }, { version: '2', scripts: { a: 'b' } }],
    ['requirements.txt', 'sdk==1\n', '# Pinned.\r\nsdk==1\r\n'],
    ['pyproject.toml', '[project]\nversion = "1"', '[project]\nversion = "2"\n\n[tool.ruff]\nline-length = 100\n'],
  ])('are lent after an edit of %s that installs the same', async (name, before, after) => {
    expect(read((await open(installed({ [name]: before }, { [name]: after }))).at('node_modules/sdk/index.js'))).toBe(
      'new',
    )
  })

  test("a set-up that writes into them leaves the working tree's alone", async () => {
    const repo = installed({ 'yarn.lock': '1' }, { 'yarn.lock': '2' })
    const { at } = await open(repo, { setup: 'printf old > node_modules/sdk/index.js' })
    expect([at('node_modules/sdk/index.js'), `${repo.dir}/node_modules/sdk/index.js`].map(read)).toEqual(['old', 'new'])
  })
})

describe('an edited workflow', () => {
  const FILE = '.github/workflows/gate.yml'
  const workflow = (env: object, job: object = {}, run = 'true') => ({
    jobs: { lint: { env: { MODEL: 'none' } }, gate: { ...job, steps: [{ run }, { uses: 'x/passband@v1', env }] } },
  })
  const env = {
    CI: 'true',
    GITHUB_JOB: 'gate',
    GITHUB_WORKFLOW_REF: `o/r/${FILE}@refs/pull/1/merge`,
    MODEL: 'small',
    KEY: 'k',
    NEW: '1',
  }
  const edited = (before: object, after: object, file = FILE) => changed({ [file]: before }, { [file]: after })

  test('gives the commit the variables that it had, and keeps the keys', async () => {
    const repo = edited(
      workflow({ GONE: 0.5 }, { env: { MODEL: 'large' } }),
      workflow({ MODEL: 'small', NEW: 1, KEY: '${{ secrets.KEY }}' }),
    )
    expect((await open(repo, { env })).host.env).toMatchObject({
      MODEL: 'large',
      GONE: '0.5',
      NEW: undefined,
      KEY: 'k',
    })
  })

  test('is followed through `GITHUB_ENV`, a new name, and GitLab', async () => {
    const exporting = (model: string) => workflow({}, {}, `echo "MODEL=${model}" >> "$GITHUB_ENV"`)
    const renamed = repository({ '.github/workflows/old.yml': workflow({ MODEL: 'large' }) })
    renamed.git('rm', '-r', '.github')
    renamed.commit({ [FILE]: workflow({ MODEL: 'small' }) })
    const gitlab = (MODEL: string) => ({ variables: { MODEL }, evals: { script: ['npx passband run'] } })
    const checkouts = [
      await open(edited(exporting('large'), exporting('small')), { env }),
      await open(renamed, { env }),
      await open(edited(gitlab('large'), gitlab('small'), '.gitlab-ci.yml'), { env: { CI: 'true', MODEL: 'small' } }),
    ]
    expect(checkouts.map(({ host }) => host.env.MODEL)).toEqual(['large', 'large', 'large'])
  })

  test('that is not the running one changes nothing', async () => {
    const repo = edited(workflow({ MODEL: 'large' }), workflow({ MODEL: 'small' }), '.github/workflows/other.yml')
    expect((await open(repo, { env })).host.env.MODEL).toBe('small')
  })

  const inMatrix = (model: string) =>
    workflow({ MODEL: '${{ matrix.model }}' }, { strategy: { matrix: { model: [model] } } })
  test.each([
    [workflow({ MODEL: '${{ vars.MODEL }}' }), workflow({ MODEL: 'small' }), 'computes `MODEL`'],
    [inMatrix('large'), inMatrix('small'), 'computes `MODEL`'],
    [workflow({}, {}, 'pip install sdk==1'), workflow({}, {}, 'pip install sdk==2'), 'what is installed'],
  ])('that cannot be undone makes the commit unusable (%#)', async (before, after, cause) => {
    expect(await why(edited(before, after), { env })).toContain(cause)
  })
})
