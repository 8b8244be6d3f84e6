import { execFileSync, spawnSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { beforeAll, describe, expect, test } from 'vitest'
import { folder, ROOT, writeFiles } from '#testing/files'
import { blocksOf, placeOf } from '#testing/pages'
import { repository } from '#testing/repository'

const SOURCE = 'github:OWNER/passband#v1'
const sources = { tarball: '', git: '' }
const INSTALL = `npm install --save-dev ${SOURCE}`
let home: string
let withTarball: string

/** A shell with an empty npm cache, no network for npm, and none of the checkout's programs. */
function shell(line: string, cwd: string) {
  const PATH = process.env.PATH!.split(path.delimiter).filter((dir) => !dir.includes('node_modules'))
  const npm = { npm_config_offline: 'true', npm_config_audit: 'false', npm_config_update_notifier: 'false' }
  const env = { PATH: PATH.join(path.delimiter), HOME: home, ...npm }
  const { status, stdout, stderr } = spawnSync(line, { cwd, env, shell: true, encoding: 'utf8' })
  return { status, log: stdout + stderr }
}

function succeed(line: string, cwd: string) {
  const { status, log } = shell(line, cwd)
  expect(status, `${line}\n${log}`).toBe(0)
  return log
}

/** A project that has installed the tarball. npm is slow, so it is a copy of the one in which npm did. */
function installed() {
  const dir = folder()
  fs.cpSync(withTarball, dir, { recursive: true, verbatimSymlinks: true })
  return dir
}

function expectNoOtherPackage(dir: string) {
  expect(fs.readdirSync(path.join(dir, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual(['passband'])
  for (const name of ['passband.yml', 'passband-cases.yml']) {
    const [, schema = ''] = /\$schema=(node_modules\S+)/.exec(fs.readFileSync(path.join(dir, name), 'utf8')) ?? []
    expect(JSON.parse(fs.readFileSync(path.join(dir, schema), 'utf8')).title).toMatch(/^Passband/)
  }
}

beforeAll(() => {
  home = folder()
  const shipped = ['package.json', 'package-lock.json', 'action.yml', 'README.md', 'LICENSE', '.gitignore']
  const release = repository(Object.fromEntries(shipped.map((name) => [name, fs.readFileSync(path.join(ROOT, name))])))
  execFileSync(process.execPath, [path.join(ROOT, 'scripts/bundle.mjs'), path.join(release.dir, 'dist')])
  release.commit()
  release.git('tag', 'v1')
  succeed('npm pack', release.dir)
  sources.tarball = path.join(
    release.dir,
    fs.readdirSync(release.dir).find((name) => name.endsWith('.tgz'))!,
  )
  sources.git = `git+${pathToFileURL(release.dir).href}#v1`
  withTarball = folder({ 'package.json': { private: true, type: 'module' } })
  succeed(`npm install --save-dev "${sources.tarball}"`, withTarball)
})

test('installed from a tarball, it runs with no other package', () => {
  const dir = installed()
  expect(succeed('npx passband init && npx passband run', dir)).toContain('Passed')
  expectNoOtherPackage(dir)
})

test('installed globally, it runs a Python project', () => {
  const prefix = folder()
  const dir = folder({ 'requirements.txt': '' })
  succeed(`npm install --global --prefix "${prefix}" "${sources.tarball}"`, dir)
  const passband = `"${path.join(prefix, 'bin/passband')}"`
  expect(succeed(`${passband} init && ${passband} run`, dir)).toMatch(/passband_target\.py[^]*Passed/)
})

/** A page's line with the local repository for GitHub's, and the program that `npx` would take long to find. */
function withoutDetours(line: string) {
  return line.replace(SOURCE, `"${sources.git}"`).replace(/^npx passband/, path.normalize('node_modules/.bin/passband'))
}

/**
 * Does what a page says. `file=NAME` after a block's language writes it, or applies a diff, and `append=NAME` adds to
 * the file. Each line of `sh` runs, and exits 0 unless its comment says otherwise. `text` is part of what was printed.
 */
function follow(page: string, dir: string) {
  let printed = ''
  for (const block of blocksOf(page)) {
    const [, action, name = ''] = /^(file|append)=(\S+)/.exec(block.meta ?? '') ?? []
    const [file, lines, place] = [path.join(dir, name), block.value.split('\n'), placeOf(page, block)]
    if (block.lang === 'sh') {
      printed = ''
      for (const line of lines) {
        if (line === INSTALL && fs.existsSync(path.join(dir, 'node_modules/passband'))) continue
        const { status, log } = shell(withoutDetours(line), dir)
        expect(status, `${place} ${line}\n${log}`).toBe(Number(/# exits (\d)/.exec(line)?.[1] ?? 0))
        printed += log
      }
    } else if (block.lang === 'text') {
      for (const line of lines) expect(printed, place).toContain(line)
    } else if (block.lang === 'diff') {
      const side = (sign: string) => lines.flatMap((line) => (line[0] === sign ? `${line.slice(1)}\n` : [])).join('')
      const before = fs.readFileSync(file, 'utf8')
      expect(before, place).toContain(side('-'))
      fs.writeFileSync(file, before.replace(side('-'), side('+')))
    } else {
      expect(action, `${place} names no file`).toBeDefined()
      fs.writeFileSync(file, `${block.value}\n`, { flag: action === 'append' ? 'a' : 'w' })
    }
  }
}

test('the tutorial works step by step, in an empty repository that installs from git', () => {
  const { dir, git } = repository({})
  follow('docs/tutorial.md', dir)
  expectNoOtherPackage(dir)
  expect(git('status', '--porcelain')).not.toMatch(/\.passband\/|node_modules/)
})

test('the conversion from promptfoo goes as its page says', () => {
  const dir = installed()
  follow('docs/move-from-promptfoo.md', dir)
  expect(JSON.parse(fs.readFileSync(path.join(dir, '.passband/result.json'), 'utf8')).cases).toHaveLength(2)
})

describe('the library', () => {
  let dir: string
  beforeAll(() => {
    dir = installed()
    follow('docs/run-from-code.md', dir)
  })

  test('type-checks with no other package, and catches mistakes', () => {
    const strict = { strict: true, noEmit: true, module: 'nodenext', lib: ['es2023'], types: [], skipLibCheck: false }
    writeFiles(dir, {
      'tsconfig.json': { compilerOptions: strict },
      'uses.ts': `import { defineOracle, defineTarget, runSuite } from 'passband'
        const result = await runSuite({ seed: 1 })
        export const verdict: 'pass' | 'block' | 'error' = result.verdict
        export const rate: number | undefined = result.slices[0]?.baseline?.rate
        // @ts-expect-error
        export const known: number = result.spent.cost_usd
        // @ts-expect-error
        defineTarget<{ a: string }>(({ input }) => input.b)
        // @ts-expect-error
        defineTarget(() => ({ tool_calls: [{ tool: 'search' }] }))
        // @ts-expect-error
        defineOracle({ check: (run) => run.tool_calls.length > 0 })
        // @ts-expect-error
        defineOracle({ check: () => 'yes' })`,
    })
    expect(succeed(`node "${path.join(ROOT, 'node_modules/typescript/bin/tsc')}"`, dir)).toBe('')
  })

  test('records a baseline, refuses bad input, is cancelled, and prints nothing', () => {
    writeFiles(dir, {
      'uses.mjs': `import { recordBaseline, runSuite, UsageError } from 'passband'
        const refusal = (options) => runSuite(options).catch((error) => error instanceof UsageError && error.problems.length)
        const stop = new AbortController()
        console.log(JSON.stringify([
          (await recordBaseline({ out: 'kept' })).pool.runs,
          (await runSuite({ out: 'kept', runs: 3 })).cases[0].runs,
          (await runSuite({ baseline: 'kept/baseline.json' })).baseline !== null,
          await refusal({ cases: ['absent'] }),
          await refusal({ runs: 0 }),
          await refusal({ baseline: 'absent.json' }),
          await runSuite({ signal: stop.signal, onProgress: () => stop.abort('stopped') }).catch((reason) => reason),
        ]))`,
    })
    expect(JSON.parse(succeed('node uses.mjs', dir))).toEqual([20, 3, true, 1, 1, 1, 'stopped'])
  })
})
