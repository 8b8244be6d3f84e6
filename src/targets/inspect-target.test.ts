import path from 'node:path'
import { expect, test } from 'vitest'
import { folder } from '#testing/files'
import { issuesOf } from '../files/zod-issues.ts'
import { inspectInput, inspectTarget } from './inspect-target.ts'
import { targetSchema } from './schema.ts'

const dir = folder({ 'agent.ts': '', 'agent.py': '', 'prompt.txt': '' })
const models = { app: { provider: 'openai', model: 'm' } } as const
const url = 'http://127.0.0.1:8000'

function inspect(written: object) {
  const parsed = issuesOf(targetSchema, written)
  return 'issues' in parsed ? { ...parsed, files: [] } : inspectTarget(parsed.value, { dir, models })
}

test('settings get their defaults and units', () => {
  expect(targetSchema.parse({ module: 'a.ts' })).toEqual({
    kind: 'module',
    options: 'a.ts',
    concurrency: 8,
    timeoutMs: 120_000,
    retries: 3,
    env: {},
  })
  expect(targetSchema.parse({ module: 'a.ts', timeout: '1.5m', rate_limit: '60/min', concurrency: '4' })).toMatchObject(
    {
      timeoutMs: 90_000,
      rateLimit: { calls: 60, perMs: 60_000 },
      concurrency: 4,
    },
  )
})

test.each([
  [{}, '', 'exactly one of'],
  [{ module: 'agent.ts', python: 'agent.py#f' }, 'python', 'both'],
  [{ modul: 'agent.ts' }, 'modul', '`module`'],
  [{ module: 'agnet.ts#f' }, 'module', 'Did you mean `agent.ts`'],
  [{ module: 'agent.py' }, 'module', 'is Python'],
  [{ python: 'agent.py' }, 'python', 'names no function'],
  [{ module: 'agent.ts', timeout: 30 }, 'timeout', '`30s`'],
  [{ module: 'agent.ts', rate_limit: 'fast' }, 'rate_limit', '`60/min`'],
  [{ module: 'agent.ts', concurrency: 0 }, 'concurrency', 'at least 1'],
  [{ module: 'agent.ts', interpreter: 'python3' }, 'interpreter', 'only to `python`'],
  [{ module: 'agent.ts', cwd: 'nowhere' }, 'cwd', 'does not exist'],
  [{ http: { url: 'localhost:8000' } }, 'http.url', 'not an HTTP address'],
  [{ http: { url, body: { q: '{{ expected.fee }}' } } }, 'http.body.q', 'unknown name `expected`'],
  [{ http: { url, reply: { output: 'body.answer' } } }, 'http.reply.output', '{{ body.answer }}'],
  [{ http: { url, reply: { ouput: '{{ body }}' } } }, 'http.reply.ouput', '`output`'],
  [{ http: { url, method: 'GET', body: 1 } }, 'http.body', 'no body'],
  [{ model: { name: 'ap' } }, 'model.name', 'Did you mean `app`'],
  [{ model: { name: 'app', system: 'promt.txt' } }, 'model.system', '`prompt.txt`'],
])('%j is refused at %s', (written, at, words) => {
  const { issues } = inspect(written)
  expect(issues.map((issue) => issue.path.join('.'))).toEqual([at])
  expect(`${issues[0]!.message} ${issues[0]!.remedy}`).toContain(words)
})

test.each([
  [{ module: 'agent.ts#answer' }, ['agent.ts']],
  [{ command: ['python3', 'agent.py', '--fast'] }, ['agent.py']],
  [{ http: { url, start: 'python3 agent.py' } }, ['agent.py']],
  [{ model: { name: 'app', system: 'prompt.txt' } }, ['prompt.txt']],
  [{ model: { name: 'app', system: 'Answer in one line.' } }, []],
])('%j uses %j', (written, names) => {
  expect(inspect(written)).toMatchObject({ issues: [], files: names.map((name) => path.join(dir, name)) })
})

test('file inputs are found at any depth', () => {
  const { issues, files } = inspectInput(
    { a: [{ $file: 'prompt.txt' }, { $file: 'gone.pdf' }], b: { $file: 1 }, file: 'text' },
    dir,
  )
  expect(files).toEqual([path.join(dir, 'prompt.txt')])
  expect(issues.map((issue) => issue.path)).toEqual([['a', 1, '$file'], ['b']])
})
