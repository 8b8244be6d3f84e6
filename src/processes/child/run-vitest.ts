import fs from 'node:fs'
import { createRequire } from 'node:module'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { stripVTControlCharacters } from 'node:util'
import type * as Vitest from 'vitest/node'
import type { TestEvent, TestJob } from '../test-events.ts'
import { describeError } from './describe-error.ts'

type Tell = (event: TestEvent) => void

/** Lists the tests, or runs those that the job names, with the project's own Vitest. */
export async function runVitest(jobFile: string, args: string[]): Promise<never> {
  const job = JSON.parse(fs.readFileSync(jobFile, 'utf8')) as TestJob
  const tell: Tell = (event) => fs.appendFileSync(job.events, `${JSON.stringify(event)}\n`)
  Object.assign(process.env, { TEST: 'true', VITEST: 'true', NODE_ENV: process.env.NODE_ENV ?? 'test' })
  const api = await installedVitest()
  const { filter, options } = api.parseCLI(['vitest', ...args])
  const settings = { ...options, watch: false, bail: 0, includeTaskLocation: true, coverage: { enabled: false } }

  if (job.tests) {
    const wanted = new Set(job.tests.map(({ id }) => id))
    const reporter: Vitest.Reporter = {
      onTestCaseReady(test) {
        if (wanted.has(idOf(test))) tell({ type: 'started', id: idOf(test) })
      },
      onTestCaseResult(test) {
        if (wanted.has(idOf(test)) && test.result().state !== 'skipped') tell(endOf(test))
      },
      // Only now is it known whether a test was skipped because a hook around it failed.
      onTestModuleEnd(module) {
        tellErrors(module.moduleId, module.errors(), tell)
        for (const test of module.children.allTests('skipped')) if (wanted.has(idOf(test))) tell(endOf(test))
      },
    }
    const testNamePattern = new RegExp(`^\\s*(?:${[...wanted].map(patternOf).join('|')})\\s*$`)
    await api.startVitest('test', job.files, { ...settings, testNamePattern, reporters: [reporter] })
  } else {
    const vitest = await api.createVitest('test', { ...settings, reporters: [{}] })
    const { testModules, unhandledErrors } = await vitest.collect(filter)
    tellErrors('', unhandledErrors, tell)
    for (const module of testModules) listTests(module, vitest.config, tell)
    await vitest.close()
  }
  process.exit(0)
}

async function installedVitest(): Promise<typeof Vitest> {
  let file: string | undefined
  try {
    file = createRequire(path.resolve('index.js')).resolve('vitest/node')
  } catch {}
  const api = file === undefined ? undefined : ((await import(pathToFileURL(file).href)) as typeof Vitest)
  if (api && Number.parseInt(api.version) >= 3) return api
  process.stderr.write('Vitest 3 or later is not installed in this folder.\n')
  process.exit(1)
}

function tellErrors(file: string, errors: readonly unknown[], tell: Tell): void {
  for (const error of errors) tell({ type: 'unloaded', file, message: describeError(error).trace ?? '' })
}

const numbered = new WeakMap<Vitest.TestModule, Map<string, string>>()

/** `file::suite > name`. Tests of one name in a file are numbered from the second. */
function idOf({ module, id }: Vitest.TestCase): string {
  if (!numbered.has(module)) {
    const project = module.project.name && `[${module.project.name}] `
    const file = path.relative(process.cwd(), module.moduleId).replaceAll('\\', '/')
    const counts = new Map<string, number>()
    const ids = [...module.children.allTests()].map(({ id: own, fullName }) => {
      const count = counts.set(fullName, (counts.get(fullName) ?? 0) + 1).get(fullName)!
      return [own, `${project}${file}::${fullName}${count > 1 ? ` #${count}` : ''}`] as const
    })
    numbered.set(module, new Map(ids))
  }
  return numbered.get(module)!.get(id)!
}

/** Vitest matches a name with its suites' before it, joined by spaces or, in later versions, by ` > `. */
function patternOf(id: string): string {
  const name = id.slice(id.indexOf('::') + 2).replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&')
  return name.replaceAll(' > ', ' (?:> )?').replace(/ #\d+$/, '(?:$&)?')
}

function parentsOf({ parent }: Vitest.TestCase | Vitest.TestSuite): (Vitest.TestSuite | Vitest.TestModule)[] {
  return parent.type === 'module' ? [parent] : [parent, ...parentsOf(parent)]
}

function endOf(test: Vitest.TestCase): TestEvent {
  const result = test.result()
  const ended = { type: 'ended', id: idOf(test), ms: test.diagnostic()?.duration } as const
  if (result.state === 'passed') return { ...ended, status: 'passed' }
  const [error] = result.errors ?? parentsOf(test).flatMap((parent) => parent.errors())
  if (!error) return { ...ended, status: 'skipped', message: 'note' in result ? result.note : undefined }
  const thrown = describeError(error)
  const detail = stripVTControlCharacters(
    [error.diff, thrown.trace].filter((part) => typeof part === 'string').join('\n\n'),
  )
  const message = stripVTControlCharacters(thrown.message)
  return { ...ended, status: result.state === 'failed' ? 'failed' : 'error', message, detail, thrown }
}

const SWITCH = /\.(?:skip|todo)\b/

function listTests(module: Vitest.TestModule, config: Vitest.ResolvedConfig, tell: Tell): void {
  const file = module.moduleId
  const lines = fs.readFileSync(file, 'utf8').split(/\r?\n/)
  const openingOf = ({ location }: { location?: { line: number } }): string => lines[(location?.line ?? 0) - 1] ?? ''
  for (const parent of [module, ...module.children.allSuites()]) tellErrors(file, parent.errors(), tell)
  const spans = new Map([...module.children.allTests()].map((test) => [test, spanAt(lines, test.location?.line)]))
  const shared = sharedCode(lines, [...spans.values()])
  for (const [test, span] of spans) {
    const suites = parentsOf(test).filter((parent) => parent.type === 'suite')
    const isSkipped = test.options.mode === 'skip' || test.options.mode === 'todo'
    // Vitest marks as skipped what the arguments leave out.
    const names = [test.fullName, test.fullName.replaceAll(' > ', ' ')]
    const isNamed = names.some((name) => config.testNamePattern?.test(name) ?? true)
    if (isSkipped && (!isNamed || config.tagsFilter?.length)) continue
    tell({
      type: 'found',
      id: idOf(test),
      file,
      line: test.location?.line ?? 1,
      markers: test.tags ?? [],
      source: `${codeOf(lines.slice(...span)).replace(SWITCH, '')}\n${shared}`,
      off: isSkipped && [test, ...suites].some((one) => SWITCH.test(openingOf(one).split('(', 1)[0]!)),
    })
  }
}

/** Code without its layout, and without the lines that are comments. */
function codeOf(lines: string[]): string {
  const statements = lines.filter((line) => !/^\s*(\/[/*]|\* |\*\/?$)/.test(line))
  return statements.join(' ').replaceAll(/\s+/g, ' ').trim()
}

/** The helpers, constants and hooks of a file: all but its tests, its imports and the lines that group tests. */
function sharedCode(lines: string[], spans: [number, number][]): string {
  const rest = [...lines]
  for (const span of spans) rest.fill('', ...span)
  const own = rest.join('\n').replaceAll(/^import\s[^'"]*['"].*$/gm, '')
  return codeOf(own.split('\n').filter((line) => !/^\s*((describe|suite)\b.*\{|\}\);?)$/.test(line)))
}

/** The lines of the call on this one, by indentation: with the table of an `each` above, down to its closing bracket. */
function spanAt(lines: string[], line: number | undefined): [number, number] {
  if (line === undefined) return [0, lines.length]
  const depthOf = (at: number): number => lines[at]?.search(/\S/) ?? -1
  const depth = depthOf(line - 1)
  const continues = (at: number): boolean => depthOf(at) !== depth || /^\s*[\])}`]/.test(lines[at]!)
  let [first, last] = [line - 1, line - 1]
  while (first > 0 && continues(first)) first--
  while (last < lines.length - 1 && !(depthOf(last) === depth && /\);?\s*(\/\/.*)?$/.test(lines[last]!))) last++
  return [first, last + 1]
}
