import { expect, test } from 'vitest'
import * as z from 'zod'
import { isAlive, PATIENTLY, runnerFor } from '#testing/runner'
import { hooksShape } from '../schema.ts'

const hooks = (written: object) => z.object(hooksShape).parse(written)
const LOGS_RUN = { command: ['sh', '-c', 'echo run | tee -a log'] }

test("the suite's hooks run once, and a case's around each run, in turn", async () => {
  const { runs, runner, read } = await runnerFor(
    LOGS_RUN,
    {},
    {
      suite: hooks({ setup: 'echo first >> log', teardown: 'echo last >> log' }),
      case: hooks({ setup: 'echo up $PASSBAND_CASE_ID $PASSBAND_RUN >> log', teardown: 'echo down >> log' }),
    },
  )
  await runs(2)
  await runner.close()
  expect(read('log').trim().split('\n')).toEqual(['first', 'up a 1', 'run', 'down', 'up a 2', 'run', 'down', 'last'])
})

test("a function runs in the run's own process, outside the timeout and the latency", async () => {
  const source = `let state
    export const reset = async ({ case_id }) => { await new Promise((go) => setTimeout(go, 1600)); state = case_id }
    export default () => state`
  const { run } = await runnerFor(
    { module: 'app.mjs', timeout: '1500ms' },
    { 'app.mjs': source },
    { case: hooks({ setup: { module: 'app.mjs#reset' } }) },
  )
  const made = await run()
  expect(made.output).toBe('a')
  expect(made.latency_ms).toBeLessThan(1500)
})

test('what a set-up leaves running lives until the job ends', async () => {
  const { run, runner, read } = await runnerFor(LOGS_RUN, {}, { suite: hooks({ setup: 'sleep 600 & echo $! > pid' }) })
  await run()
  expect(isAlive(read('pid').trim())).toBe(true)
  await runner.close()
  await expect.poll(() => isAlive(read('pid').trim()), PATIENTLY).toBe(false)
})

test.each(['suite', 'case'])("a %s's set-up that fails is the run's error, and is still torn down", async (owner) => {
  const { run, runner, read } = await runnerFor(
    LOGS_RUN,
    {},
    { [owner]: hooks({ setup: 'echo no database; exit 1', teardown: 'echo down >> log' }) },
  )
  expect((await run()).error).toMatchObject({
    message: expect.stringContaining(`The ${owner}'s \`setup\` failed`),
    detail: 'no database',
  })
  await runner.close()
  expect(read('log')).toBe('down\n')
})

test('a tear-down that fails is reported, and the run stands', async () => {
  const { run, runner } = await runnerFor(
    LOGS_RUN,
    {},
    { case: hooks({ teardown: { command: 'sleep 600', timeout: '50ms' } }) },
  )
  expect((await run()).error).toBeUndefined()
  expect(runner.warnings()).toMatchObject([{ kind: 'teardown_failed', message: expect.stringContaining('timed out') }])
})

test("a suite's teardown that fails is a warning for the report", async () => {
  const { runner } = await runnerFor(LOGS_RUN, {}, { suite: hooks({ teardown: 'echo still busy; exit 4' }) })
  await runner.close()
  expect(runner.warnings()).toMatchObject([{ kind: 'teardown_failed', detail: expect.stringContaining('still busy') }])
})
