import fs from 'node:fs'
import path from 'node:path'
import { expect, test, vi } from 'vitest'
import { exactly, invariant, project, rated } from '#testing/project'
import { isAlive, PATIENTLY } from '#testing/runner'

const COUNTED = `import fs from 'node:fs'
  export default async () => { fs.appendFileSync(process.env.CALLS, 'x'); await new Promise((wake) => setTimeout(wake, 20)); return 'ok' }`

function counted(more = {}) {
  const example = project({
    'passband.yml': {
      target: { module: 'app.mjs', concurrency: 1 },
      cases: [1, 2, 3, 4].map((input) => ({ id: `c${input}`, input })),
      required_properties: [rated('ok', 'contains', { value: 'ok' })],
      sampling_policy: exactly(10),
      ...more,
    },
    'app.mjs': COUNTED,
  })
  const env = { CALLS: `${example.dir}.calls` }
  const calls = () => fs.statSync(env.CALLS, { throwIfNoEntry: false })?.size ?? 0
  return { ...example, env, calls, resume: () => example.passband(['baseline', '--resume', '--out', 'out'], env) }
}

test('a job that was interrupted resumes with its seed, unless the code has changed', async () => {
  const { start, env, calls, resume, dir } = counted()
  expect((await resume()).log).toContain('no interrupted job')
  const { child, finished } = await start(['baseline', '--seed', '7', '--out', 'out'], env)
  await vi.waitUntil(() => calls() > 15, { timeout: 60_000, interval: 5 })
  child.kill('SIGINT')
  await finished
  const source = path.join(dir, 'app.mjs')
  fs.utimesSync(source, new Date(), new Date())
  expect((await resume()).log).toContain('`app.mjs` has changed')
  fs.utimesSync(source, 0, 0)
  const { result, has } = await resume()
  expect([result.seed, result.runs, has('unfinished.jsonl')]).toEqual([7, 40, false])
  expect(calls()).toBeLessThan(44)
})

test('a baseline job that its budget ended resumes, and pools no run twice', async () => {
  const { passband, env, calls, resume } = counted({ budget: { runs: 25 } })
  expect((await passband(['baseline', '--out', 'out'], env)).log).toContain('`--resume`')
  expect([(await resume()).result.pool?.runs, calls()]).toEqual([40, 40])
})

const withTarget = (source: string, more = {}) =>
  project({
    'passband.yml': {
      target: { module: 'app.mjs' },
      cases: Array.from({ length: 10 }, (_, input) => ({ id: `c${input}`, input })),
      required_properties: [invariant('p', 'equals', { value: true })],
      ...more,
    },
    'app.mjs': `import fs from 'node:fs'\n${source}`,
  })
const written = (dir: string, name: string) => vi.waitUntil(() => fs.existsSync(path.join(dir, name)), PATIENTLY)

test('a cancelled job stores no result, and says how to resume', async () => {
  const { dir, start } = withTarget(
    "export default ({ input }) => input < 5 || new Promise(() => { fs.writeFileSync('waiting', ''); setInterval(() => {}, 1000) })",
  )
  const { child, finished } = await start(['baseline'])
  await written(dir, 'waiting')
  child.kill('SIGINT')
  const job = await finished
  expect([job.code, fs.readdirSync(job.out)]).toEqual([130, ['unfinished.jsonl']])
  expect(job.log).toContain('`--resume`')
})

test('no process outlives a job that is killed', async () => {
  const spins = `import { spawn } from 'node:child_process'
    export default () => {
      fs.writeFileSync('draft', JSON.stringify([process.pid, spawn('sleep', ['600']).pid]))
      fs.renameSync('draft', 'pids')
      for (;;);
    }`
  const { dir, start, read } = withTarget(spins, { target: { module: 'app.mjs', concurrency: 1 } })
  const { child } = await start(['run'])
  await written(dir, 'pids')
  child.kill('SIGKILL')
  await expect.poll(() => JSON.parse(read('pids')).filter(isAlive), PATIENTLY).toEqual([])
})

test.skipIf(process.platform === 'win32')('Ctrl-C on `shrink` leaves the best case so far', async () => {
  const context = Array.from({ length: 8 }, (_, index) => ({ id: `d${index}`, text: `Page ${index}.` }))
  const { dir, start } = withTarget(
    `export default async ({ context }) => {
      if (context.length !== 2) return !context.some(({ id }) => id === 'd7')
      fs.writeFileSync('stuck', '')
      await new Promise((resolve) => setTimeout(resolve, 60_000))
    }`,
    { cases: [{ id: 'a', input: 'hi', context }] },
  )
  const { child, finished } = await start(['shrink', 'a', '--property', 'p'])
  await written(dir, 'stuck')
  child.kill('SIGINT')
  const job = await finished
  expect([job.code, job.read('shrunk.yml').match(/id: d\d/g)?.length]).toEqual([130, 4])
  expect(job.log).toContain('It was interrupted, so this is the best result so far.')
})
