import fs from 'node:fs'
import path from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { bundled } from '#testing/bundled'
import { folder } from '#testing/files'
import { testHost } from '#testing/host'
import { functionRef } from './function-ref.ts'
import { isRunning } from './process-tree.ts'
import { workerOptions } from './worker-options.ts'
import { loadedWorker } from './worker.ts'

const APP = `import fs from 'node:fs'
const Async = (async () => {}).constructor
export default (body, index) => { fs.appendFileSync('begun', String(index)); return new Async(body)() }`

async function started() {
  const dir = folder({ 'app.mjs': APP })
  const ref = functionRef('app.mjs', dir)
  const options = workerOptions('module', { dir }, testHost({ runtimeDir: await bundled() }))
  const worker = await loadedWorker(options, ref, 60_000)
  onTestFinished(() => worker.close())
  return { dir, ref, worker }
}

/** Queues a call for each function body at once. Gives what became of each, and which were begun. */
async function queued(bodies: string[], timeoutMs = 60_000) {
  const { dir, ref, worker } = await started()
  const ends = await Promise.all(
    bodies.map((body, index) =>
      worker.queue(ref, [body, index], timeoutMs).then(
        (returned) => (returned ? returned.value : 'not begun'),
        (error) => error.message,
      ),
    ),
  )
  return { ends, begun: fs.readFileSync(path.join(dir, 'begun'), 'utf8') }
}

test.each([
  ['exits', 'process.exit(3)', 'exited with code 3', 60_000],
  ['is killed', 'process.kill(process.pid, "SIGKILL")', 'SIGKILL', 60_000],
  ['spins', 'for (;;);', 'Timed out', 2000],
  ['throws elsewhere', 'setTimeout(() => { throw new Error("stray") }); await new Promise(() => {})', 'stray', 60_000],
  ['is slow', 'await new Promise((go) => setTimeout(go, 200)); return "at last"', 'at last', 60_000],
])('the calls behind one that %s are neither begun nor blamed', async (_, body, end, timeoutMs) => {
  expect(await queued([body, 'return 1', 'return 2'], timeoutMs)).toEqual({
    ends: [expect.stringContaining(end), 'not begun', 'not begun'],
    begun: '0',
  })
})

test('a large reply is not lost to the exit of the call behind it', async () => {
  const { ends } = await queued(['return "x".repeat(1e6)', 'process.exit(3)'])
  expect(ends[0]).toHaveLength(1e6)
})

test.runIf(process.platform === 'linux')(
  'a reply is not lost to a call that is sent to a process that has died',
  async () => {
    const { ref, worker } = await started()
    const queue = (body: string) => worker.queue(ref, [body, 0], 60_000).catch((error) => error.message)
    const { value: pid } = await queue('return process.pid')
    const sent = queue('setImmediate(() => process.exit(3)); return 1')
    await new Promise((resolve) => process.nextTick(resolve))
    // It is kept busy, so that this process learns of the death by writing. The other threads end a little later.
    while (isRunning(pid) || fs.readdirSync(`/proc/${pid}/task`).length > 1);
    expect(await Promise.all([sent, queue('return 2')])).toMatchObject([
      { value: 1 },
      expect.stringContaining('code 3'),
    ])
  },
)
