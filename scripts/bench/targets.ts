// What a run costs beyond the application's own work, for whole jobs of the bundled CLI.
// Usage: npm run bench:targets -- [RUNS]
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { median } from '../../src/stats/describe.ts'
import { CLI } from './bundled-cli.ts'

const RUNS = Number(process.argv[2] ?? 10_000)
const REPEATS = 3
const CONCURRENCY = 8

const FILES = {
  'instant.mjs': "export default () => 'ok'",
  'waits.mjs': "export default () => new Promise((resolve) => setTimeout(resolve, 200, 'ok'))",
  'instant.py': 'def answer(request, world):\n    return "ok"',
  'server.mjs': `import http from 'node:http'
    const server = http.createServer((request, response) => request.resume().on('end', () => {
      response.writeHead(200, { 'content-type': 'application/json' }).end('{"output":"ok"}')
    }))
    server.listen(0, '127.0.0.1', () => console.log('http://127.0.0.1:' + server.address().port))`,
  'fetch-loop.mjs': `let run = 0
    await Promise.all(Array.from({ length: ${CONCURRENCY} }, async () => {
      while (run++ < ${RUNS}) {
        const body = JSON.stringify({ case_id: 'a', run, seed: run, input: 'hello', environment: {} })
        await (await fetch(process.argv[2], { method: 'POST', headers: { 'content-type': 'application/json' }, body })).json()
      }
    }))`,
}

const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'passband-bench-'))

/** The median wall time of a Node program, start-up included. */
function medianMs(args: string[]): number {
  const times = Array.from({ length: REPEATS }, () => {
    const startedAt = performance.now()
    const { status, stdout, stderr } = spawnSync(process.execPath, args, {
      cwd: dir,
      encoding: 'utf8',
      env: { PATH: process.env.PATH },
    })
    if (status !== 0) throw new Error(`${args.join(' ')} failed:\n${stdout}${stderr}`)
    return performance.now() - startedAt
  })
  return median(times)
}

/** A job of this many runs, ten to a case, each with one check, and all the reports. */
function jobMs(target: object, runs: number): number {
  const suite = {
    target: { concurrency: CONCURRENCY, ...target },
    sampling_policy: { runs: 10 },
    cases: Array.from({ length: runs / 10 }, (_, index) => ({ id: `case-${index}`, input: 'hello' })),
    required_properties: [{ id: 'ok', severity: 'blocking', oracle: 'equals', value: 'ok' }],
  }
  fs.writeFileSync(path.join(dir, 'passband.yml'), JSON.stringify(suite))
  return medianMs([CLI, 'run'])
}

const seconds = (ms: number): string => `${(ms / 1000).toFixed(2)} s`

function costPerRun(name: string, target: object): void {
  const [few, many] = [jobMs(target, 10), jobMs(target, RUNS)]
  console.log(
    `${name}: ${RUNS} instant runs in ${seconds(many)}; ${((many - few) / (RUNS - 10)).toFixed(3)} ms for each further run`,
  )
}

async function againstFetch(): Promise<void> {
  const server = spawn(process.execPath, ['server.mjs'], { cwd: dir, stdio: ['ignore', 'pipe', 'inherit'] })
  try {
    const url = String(await once(server.stdout, 'data')).trim()
    const [bare, job] = [medianMs(['fetch-loop.mjs', url]), jobMs({ http: { url } }, RUNS)]
    console.log(
      `http: ${RUNS} runs in ${seconds(job)}; a bare fetch loop in ${seconds(bare)}; ratio ${(job / bare).toFixed(2)}`,
    )
  } finally {
    server.kill()
  }
}

try {
  if (!Number.isInteger(RUNS / 100) || RUNS < 100) throw new Error('RUNS must be a multiple of 100.')
  for (const [name, text] of Object.entries(FILES)) fs.writeFileSync(path.join(dir, name), text)
  console.log(
    `Node ${process.version}, ${os.availableParallelism()} cores (${os.cpus()[0]?.model}); medians of ${REPEATS}`,
  )
  costPerRun('module', { module: 'instant.mjs' })
  costPerRun('python', { python: 'instant.py#answer' })
  await againstFetch()
  const waiting = RUNS / 10
  const ms = jobMs({ module: 'waits.mjs', concurrency: 32 }, waiting)
  console.log(
    `module: ${waiting} runs of 200 ms, 32 at once, in ${seconds(ms)}; the waits alone take ${seconds(Math.ceil(waiting / 32) * 200)}`,
  )
} finally {
  fs.rmSync(dir, { recursive: true, force: true })
}
