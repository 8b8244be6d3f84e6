import { expect, test } from 'vitest'
import { isAlive, PATIENTLY, runnerFor } from '#testing/runner'

const shell = (script: string, settings = {}) => runnerFor({ command: ['sh', '-c', script], ...settings })

test.each([
  ['printf "Hi\\n\\n"', 'Hi\n'],
  ['echo 42', '42'],
  ['echo "[1] is a note"', '[1] is a note'],
  ['echo "[1]"', [1]],
  ['echo \'{"output": false}\'; echo noise >&2', false],
  ['true', undefined],
  ['cat', { case_id: 'a', run: 1, seed: 7, input: 'hello', environment: {} }],
])('%s gives %j', async (script, output) => {
  expect((await (await shell(script)).run()).output).toEqual(output)
})

test('a non-zero exit is a crash that keeps the reported calls', async () => {
  const { run } = await shell(`echo '{"tool_calls": [{"name": "refund"}]}'; echo broken >&2; exit 4`)
  expect(await run()).toMatchObject({
    error: { kind: 'crash', message: expect.stringContaining('exited with code 4'), detail: 'broken' },
    tool_calls: [{ name: 'refund' }],
  })
})

test.each([
  ['yes', {}, 'limit of 16 MiB'],
  ['yes >&2', {}, 'Printed more than the limit'],
  ['sleep 600', { timeout: '100ms' }, 'Timed out'],
])('%s is stopped', async (script, settings, message) => {
  expect((await (await shell(script, settings)).run()).error?.message).toContain(message)
})

test('a child that holds the output open is stopped and reported, and the reply stands', async () => {
  const { run, runner } = await shell('sleep 600 & echo $!')
  const { output } = await run()
  expect(output).toMatch(/^\d+$/)
  expect(runner.warnings()).toMatchObject([{ kind: 'processes_left' }])
  await expect.poll(() => isAlive(output), PATIENTLY).toBe(false)
})

test.runIf(process.platform === 'linux')(
  'a daemon may serve other runs, and is stopped when the job ends',
  async () => {
    const daemon = `import subprocess as s; print(s.Popen(['sleep', '600'], start_new_session=True, stdout=s.DEVNULL, stderr=s.DEVNULL).pid)`
    const { run, runner } = await shell(`python3 -c "${daemon}"`)
    const { output } = await run()
    await run()
    expect(isAlive(output)).toBe(true)
    await runner.close()
    expect(runner.warnings()).toMatchObject([{ kind: 'processes_left' }])
    await expect.poll(() => isAlive(output), PATIENTLY).toBe(false)
  },
)

test('a command may leave a large request unread', async () => {
  expect((await (await shell('echo ok')).run({ input: 'x'.repeat(2e6) })).output).toBe('ok')
})

test('a missing program is refused before any run', async () => {
  await expect(runnerFor({ command: ['node app.js'] })).rejects.toThrow('Give each argument as an item of the list')
})
