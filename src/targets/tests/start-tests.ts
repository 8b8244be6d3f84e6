import fs from 'node:fs'
import os from 'node:os'
import path from 'node:path'
import { jsonText, parseJson } from '../../domain/json.ts'
import { code } from '../../domain/text.ts'
import { timedOut } from '../../processes/fault-error.ts'
import { OutputTail } from '../../processes/output-tail.ts'
import { outputSettled, startProcess } from '../../processes/start-process.ts'
import type { TestEvent, TestJob } from '../../processes/test-events.ts'
import { workerOptions } from '../../processes/worker-options.ts'
import type { TestPlace } from '../target.ts'

export interface TestsEnded {
  events: TestEvent[]
  exitCode: number | null
  /** Such as "`pytest` exited with code 4." */
  how: string
  timedOut: boolean
  printed: string
}

const WATCH_MS = 250

/** Starts the runner once. It is stopped when no test has started or ended for the target's `timeout`. */
export async function startTests(
  job: Omit<TestJob, 'events'>,
  { spec, dir, host }: TestPlace,
  moreEnv: Record<string, string> = {},
): Promise<TestsEnded> {
  const isPytest = spec.options === 'pytest'
  const { argv, cwd, env, signal } = workerOptions(isPytest ? 'python' : 'module', { ...spec, dir }, host)
  const args = spec.args ?? []
  const command = isPytest
    ? [...argv.slice(0, -1), '-m', 'pytest', '-p', 'passband_pytest', '--tb=short', ...args, '--color=no']
    : [...argv, 'vitest', ...args]
  if (isPytest && !job.tests) command.push('--collect-only', '-qq')
  const PYTHONPATH = [env.PYTHONPATH, host.runtimeDir].filter(Boolean).join(path.delimiter)

  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'passband-tests-'))
  const [jobFile, events] = [path.join(folder, 'job.json'), path.join(folder, 'events.jsonl')]
  try {
    fs.writeFileSync(jobFile, jsonText({ ...job, events }))
    fs.writeFileSync(events, '')
    const own = { ...env, ...moreEnv, ...(isPytest && { PYTHONPATH }), PASSBAND_TESTS: jobFile }
    const started = startProcess(command, ['ignore', 'pipe', 'pipe'], { cwd, env: own, signal })
    const tail = new OutputTail()
    for (const stream of [started.child.stdout, started.child.stderr])
      stream?.on('data', (chunk: Buffer) => tail.add(chunk))
    let last = { size: 0, at: performance.now() }
    let isStopped = false
    const watch = setInterval(() => {
      const size = fs.statSync(events, { throwIfNoEntry: false })?.size ?? 0
      if (size > last.size) last = { size, at: performance.now() }
      isStopped ||= performance.now() - last.at > spec.timeoutMs
      if (isStopped) started.kill()
    }, WATCH_MS)
    const exit = await started.exited
    clearInterval(watch)
    await outputSettled()
    await started.stop(0)
    signal.throwIfAborted()
    const lines = fs.readFileSync(events, 'utf8').split('\n')
    return {
      events: lines.flatMap((line) => (parseJson(line) as TestEvent | undefined) ?? []),
      exitCode: exit.code,
      how: isStopped ? timedOut(spec.timeoutMs) : `${code(spec.options as string)} ${exit.how}.`,
      timedOut: isStopped,
      printed: tail.text().trim(),
    }
  } finally {
    fs.rmSync(folder, { recursive: true, force: true })
  }
}
