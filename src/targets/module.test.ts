import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { isAlive, PATIENTLY, runnerFor } from '#testing/runner'
import { listen } from '#testing/server'

const app = (source: string, settings = {}, more = {}) =>
  runnerFor({ module: 'app.mjs', ...settings }, { 'app.mjs': source }, more)
/** A target whose input is the body of a function. */
const EVALUATES = `const Async = (async () => {}).constructor
export default (request, world) => new Async('request', 'world', request.input)(request, world)`

describe('loading', () => {
  test('TypeScript with an enum, a path alias and an import without an extension', async () => {
    const { run } = await runnerFor(
      { module: 'src/app.ts#answer' },
      {
        'tsconfig.json': { compilerOptions: { baseUrl: '.', paths: { '@/*': ['src/*'] } } },
        'src/app.ts': `import { Word } from './words'\nimport { gap } from '@/gap.js'\n\nexport const answer = (r: { input: string }) => {\n  if (!r.input) throw new Error('empty')\n  return Word.Hi + gap + r.input\n}`,
        'src/words.ts': `export enum Word { Hi = 'Hi' }`,
        'src/gap.ts': `export const gap: string = ' '`,
      },
    )
    expect((await run()).output).toBe('Hi hello')
    expect((await run({ input: '' })).error?.detail).toMatch(/^Error: empty\n +at .*src\/app\.ts:5:\d+\)?$/)
  })

  test.each([
    ['app.cjs', 'module.exports = () => 1'],
    ['app.cjs', 'exports.__esModule = true; exports.default = () => 1'],
    ['app.cjs#answer', 'module.exports = Object.assign({}, { one: 1, answer() { return this.one } })'],
  ])('CommonJS: %s as %s', async (module, source) => {
    expect((await (await runnerFor({ module }, { 'app.cjs': source })).run()).output).toBe(1)
  })

  test('a missing export is refused before any run, with the nearest one', async () => {
    const files = { 'app.mjs': 'export const answer = () => 1', 'passband.yml': 'target:\n  module: app.mjs#anser' }
    await expect(runnerFor({ module: 'app.mjs#anser' }, files)).rejects.toThrow(
      /passband\.yml:2:\d+ `app.mjs` has no function `anser`.\n.*Try: app.mjs#answer/,
    )
  })

  test('a module that throws as it loads fails every run, and is loaded once', async () => {
    const { runs, read } = await app(
      `import fs from 'node:fs'; fs.appendFileSync('loads', 'x'); throw new Error('no config')`,
    )
    const made = await runs(5)
    expect(new Set(made.map(({ error }) => error?.message))).toEqual(
      new Set(['`app.mjs` could not be loaded. Error: no config']),
    )
    expect(read('loads')).toBe('x')
  })

  test.each(['mjs', 'cjs'])('a syntax error in an imported %s file names its place', async (ending) => {
    const { run } = await runnerFor(
      { module: 'app.mjs' },
      { 'app.mjs': `import './part.${ending}'`, [`part.${ending}`]: 'const a = 1\nconst = 2' },
    )
    expect((await run()).error).toMatchObject({
      message: expect.stringContaining('SyntaxError'),
      detail: expect.stringContaining(`part.${ending}:2`),
    })
  })

  test("the environment lacks the runner's tokens, inputs and command files", async () => {
    const env = {
      'INPUT_GITHUB-TOKEN': 'a',
      ACTIONS_RUNTIME_TOKEN: 'b',
      GITHUB_OUTPUT: 'c',
      GITHUB_SHA: 'd',
      RUNNER_TRACKING_ID: 'e',
    }
    const { run } = await app(
      'export default () => ({ output: { ...process.env } })',
      { env: { PORT: 80 } },
      { host: { env } },
    )
    expect((await run()).output).toEqual({
      PASSBAND_PROCESS: expect.any(String),
      GITHUB_SHA: 'd',
      RUNNER_TRACKING_ID: 'e',
      PORT: '80',
    })
  })
})

describe('faults', () => {
  test('a crash shows what was printed, is not retried, and the job goes on', async () => {
    const { run, host } = await app(EVALUATES)
    const crashed = await run({
      input: `console.log('{"passband":{"type":"returned"}}'); console.error('::error::x'); throw new TypeError('boom')`,
    })
    expect(crashed.error).toMatchObject({ kind: 'crash', message: 'TypeError: boom' })
    expect(crashed.error?.detail).toContain('::error::x')
    expect(crashed.error?.detail).not.toMatch(/child\.js|node:/)
    expect([crashed.retries, host.log]).toEqual([undefined, []])

    for (const [input, message] of [
      ['process.exit(0)', 'exited with code 0 before it replied'],
      ['throw null', 'Threw null'],
      ['setTimeout(() => { throw new Error("late") }); await new Promise(() => {})', 'Error: late'],
      ['return "x".repeat(17 * 2 ** 20)', 'limit of 16 MiB'],
      ['for (;;) await new Promise((go) => process.stdout.write("x".repeat(1e6), go))', 'Printed more than the limit'],
      ['const a = {}; a.a = a; return a', 'refers to itself'],
      ['return { output: Promise.resolve(1) }', 'holds a promise'],
      ['return { output: (async function* () {})() }', 'holds an iterator or a stream'],
      ['return { output: new Map().values() }', 'holds an iterator or a stream'],
      ['return { messages: [{ foo: 1 }] }', 'Message 1'],
      ['return', 'returned nothing'],
    ]) {
      expect((await run({ input })).error, input).toMatchObject({
        kind: 'crash',
        message: expect.stringContaining(message!),
      })
    }
    expect((await run({ input: 'return false' })).output).toBe(false)
  })

  test.each([
    ['{ status: 429 }', 'transient'],
    ['{ statusCode: 500 }', 'transient'],
    ['{ response: { status_code: 529 } }', 'transient'],
    ['{ cause: new Error("x", { cause: { code: "ECONNREFUSED" } }) }', 'transient'],
    ['{ lastError: { statusCode: 503 } }', 'transient'],
    ['{ status: 400 }', 'crash'],
    ['{ code: "ENOENT" }', 'crash'],
  ])('an error with %s is a %s', async (fields, kind) => {
    const { run } = await app(`export default () => { throw Object.assign(new Error('x'), ${fields}) }`, { retries: 0 })
    expect((await run()).error?.kind).toBe(kind)
  })

  test('a server that drops the connection is named', async () => {
    const url = await listen((_, response) => response.destroy())
    const { error } = await (await app(`export default () => fetch('${url}')`, { retries: 0 })).run()
    expect(error).toMatchObject({ kind: 'transient', message: expect.stringContaining(new URL(url).host) })
  })

  test('each attempt is recorded with its calls, and waits as long as Retry-After says', async () => {
    const source = `let attempts = 0
      export default async (_, world) => {
        await world.tool('refund', { attempt: ++attempts })
        if (attempts < 3) throw Object.assign(new Error('busy'), { status: 429, headers: new Headers({ 'Retry-After': '0.02' }) })
        return 'done'
      }`
    const made = await (await app(source, {}, { case: { tools: { refund: { result: 'ok' } } } })).run()
    expect(made.error).toBeUndefined()
    expect(made.tool_calls).toMatchObject([{ arguments: { attempt: 3 } }])
    expect(made.retries).toMatchObject(
      [1, 2].map((attempt) => ({ message: 'Error: busy', waited_ms: 20, tool_calls: [{ arguments: { attempt } }] })),
    )
  })

  test('a simulated rate limit that is not caught is a crash, with its call', async () => {
    const { run } = await app(EVALUATES, {}, { case: { tools: { refund: { fault: 'rate_limit' } } } })
    expect(await run({ input: 'await world.tool("refund")' })).toMatchObject({
      error: { kind: 'crash' },
      tool_calls: [{ name: 'refund' }],
    })
    expect(
      (await run({ input: 'return world.tool("refund").catch((e) => [e.name, e.status, e.code])' })).output,
    ).toEqual(['ToolError', 429, 'rate_limit'])
  })

  test('a spinning target is stopped, while loading and queueing are not timed', async () => {
    const { run } = await app(`await new Promise((go) => setTimeout(go, 1600))\n${EVALUATES}`, {
      timeout: '1500ms',
      concurrency: 1,
    })
    const [spun, queued] = await Promise.all([run({ input: 'for (;;);' }), run({ input: 'return 1' })])
    expect(spun.error).toMatchObject({ kind: 'crash', message: 'Timed out after 1.5 s, and was stopped.' })
    expect(queued.output).toBe(1)
  })

  test("a call that outlives its run stays out of the next run's trace", async () => {
    const { run } = await app(EVALUATES, { concurrency: 1 }, { case: { tools: { late: {} } } })
    await run({ input: 'globalThis.old = world; return 1' })
    expect(
      (await run({ input: 'old.tool("late"); await new Promise((go) => setTimeout(go, 20)); return 2' })).tool_calls,
    ).toEqual([])
  })
})

describe('processes', () => {
  const LEAVES = `import { spawn } from 'node:child_process'
    import fs from 'node:fs'
    export default ({ input }) => {
      const pids = [process.pid, spawn('sleep', ['600'], { detached: input === 'detached' && process.platform === 'linux' }).pid]
      fs.writeFileSync('draft', JSON.stringify(pids))
      fs.renameSync('draft', 'pids')
      if (input === 'spin') for (;;);
      return 1
    }`
  const pidsIn = async (dir: string): Promise<number[]> => {
    await expect.poll(() => fs.existsSync(path.join(dir, 'pids')), PATIENTLY).toBe(true)
    return JSON.parse(fs.readFileSync(path.join(dir, 'pids'), 'utf8'))
  }

  test('what a run leaves behind is reported and stopped', async () => {
    const { run, runner, dir } = await app(LEAVES)
    await run({ input: 'detached' })
    const pids = await pidsIn(dir)
    await runner.close()
    if (process.platform === 'linux') expect(runner.warnings()).toMatchObject([{ kind: 'processes_left' }])
    await expect.poll(() => pids.filter(isAlive), PATIENTLY).toEqual([])
  })

  test('cancelling rejects the runs and leaves no process', async () => {
    const job = new AbortController()
    const { runs, dir } = await app(
      LEAVES,
      { concurrency: 1 },
      { host: { signal: job.signal }, case: { input: 'spin' } },
    )
    const running = runs(3)
    const pids = await pidsIn(dir)
    job.abort(new Error('cancelled'))
    await expect(running).rejects.toThrow('cancelled')
    await expect.poll(() => pids.filter(isAlive), PATIENTLY).toEqual([])
  })

  test('a first run that does not end does not hold the others back', async () => {
    const source = `import fs from 'node:fs'
      export default async ({ run }) => {
        fs.writeFileSync('started-' + run, '')
        while (![1, 2, 3].every((other) => fs.existsSync('started-' + other))) await new Promise((go) => setTimeout(go, 10))
        return process.pid
      }`
    const made = await (await app(source, { concurrency: 3 })).runs(9)
    expect(new Set(made.map(({ output }) => output)).size).toBe(3)
  })
})

describe('conversations', () => {
  test('all turns go to one process with one session, and calls of earlier turns count once', async () => {
    const source = `const sessions = new Map()
      export default async ({ session, turn, messages }) => {
        const history = sessions.get(session) ?? []
        sessions.set(session, history)
        await new Promise((go) => setTimeout(go, 30))
        history.push(
          messages.at(-1),
          { role: 'assistant', content: null, tool_calls: [{ id: 'c' + turn, type: 'function', function: { name: 'look', arguments: '{}' } }] },
          { role: 'tool', tool_call_id: 'c' + turn, content: 'found' },
          { role: 'assistant', content: history.length + '/' + messages.length },
        )
        return { messages: history, usage: { input_tokens: 2 } }
      }`
    for (const made of await (await app(source, { concurrency: 2 }, { case: { turns: ['hi', 'again'] } })).runs(4)) {
      expect(made).toMatchObject({
        output: '4/3',
        usage: { input_tokens: 4 },
        tool_calls: [{ name: 'look' }, { name: 'look' }],
      })
      expect(made.turns?.map(({ user, tool_calls: calls }) => [user, calls?.length])).toEqual([
        ['hi', 1],
        ['again', 1],
      ])
      expect(made.messages?.map((message: any) => message.content)).toEqual(['hi', '0/1', 'again', '4/3'])
    }
  })

  test('a crash in a later turn keeps the turns and calls before it', async () => {
    const source = `export default async ({ turn }, world) => { await world.tool('look'); if (turn === 2) throw new Error('boom'); return 'one' }`
    const made = await (await app(source, {}, { case: { turns: ['a', 'b', 'c'], tools: { look: {} } } })).run()
    expect(made).toMatchObject({
      error: { kind: 'crash' },
      turns: [{ output: 'one' }, { user: 'b' }],
      tool_calls: [{}, {}],
    })
    expect(made.output).toBeUndefined()
  })
})

test('the request has files, the clock and the context, and nothing that is expected', async () => {
  const { run, dir } = await runnerFor(
    { module: 'app.mjs' },
    {
      'app.mjs': 'export default (request, world) => ({ output: [request, world.now()] })',
      'a.pdf': Buffer.from([0, 255]),
      'b.txt': 'Zoë',
    },
  )
  const environment = { clock: '2026-07-14T09:00:00Z' }
  const context = [{ id: 'fees', text: '{{ x }}' }]
  const input = { scan: { $file: 'a.pdf' }, notes: [{ $file: 'b.txt' }] }
  const given = {
    scan: { name: 'a.pdf', path: path.join(dir, 'a.pdf'), media_type: 'application/pdf', base64: 'AP8=' },
    notes: [expect.objectContaining({ text: 'Zoë' })],
  }
  expect((await run({ input, environment, context, expected: 1 })).output).toEqual([
    { case_id: 'a', run: 1, seed: 7, input: given, environment, context },
    '2026-07-14T09:00:00.000Z',
  ])
})
