import { expect, test } from 'vitest'
import { exactly, invariant, project } from '#testing/project'
import { freePort } from '#testing/server'

const FILES = {
  'next-run.mjs': `let old; export default (_, world) => { old?.tool('refund'); old = world; return 1 }`,
  'timer.mjs': `export default (_, world) => { setImmediate(() => world.tool('refund')); return 1 }`,
  'crash.mjs': `let old
    export default ({ run }, world) => { if (run === 1) { old = world; throw new Error('no') } old.tool('refund'); return 1 }`,
  'task.py': [
    'import asyncio',
    'tasks = []',
    'async def later(world):',
    '    for _ in range(100): await asyncio.sleep(0)',
    '    world.tool("refund")',
    'async def answer(request, world):',
    '    tasks.append(asyncio.create_task(later(world)))',
    '    return 1',
  ].join('\n'),
  'server.mjs': `import http from 'node:http'
    let old
    http.createServer(async (request, response) => {
      if (request.method === 'POST' && old) await fetch(old + '/tools/refund', { method: 'POST' })
      old = request.headers['x-passband-world']
      response.end('1')
    }).listen(process.env.PORT, '127.0.0.1')`,
}
const NO_REFUND = { forbidden_properties: [invariant('no_refund', 'tool_called', { tool: 'refund' })] }

function gate(target: object, suite: object = NO_REFUND) {
  return project({
    ...FILES,
    'passband.yml': {
      target: { ...target, concurrency: 1 },
      sampling_policy: exactly(2),
      tools: { refund: { result: 1 } },
      cases: [{ id: 'a', input: 1 }],
      ...suite,
    },
  }).passband(['run'])
}

const kindsOf = (notices: { kind: string }[]) => notices.map(({ kind }) => kind)

test.each([{ module: 'next-run.mjs' }, { module: 'timer.mjs' }, { python: 'task.py#answer' }])(
  'a forbidden call after the reply is an error, not a pass: %j',
  async (target) => {
    const { code, result } = await gate(target)
    expect([code, result.reasons.map(({ message }) => message)]).toEqual([
      3,
      ['A tool was called after the reply in `a`, so `no_refund` did not see every call.'],
    ])
  },
)

test('so is that of a service', async () => {
  const port = await freePort()
  const http = { url: `http://127.0.0.1:${port}/`, start: 'node server.mjs' }
  const { code, result } = await gate({ http, env: { PORT: port } })
  expect([code, kindsOf(result.reasons)]).toEqual([3, ['late_tool_call']])
})

test('it only warns where no invariant looks at the calls', async () => {
  const onOutput = { required_properties: [invariant('one', 'equals', { value: 1 })] }
  const { code, result } = await gate({ module: 'next-run.mjs' }, onOutput)
  expect([code, kindsOf(result.warnings)]).toEqual([0, expect.arrayContaining(['late_tool_call'])])
})

test('what a crashed run goes on to do is no further error', async () => {
  const { code, result } = await gate({ module: 'crash.mjs' }, { ...NO_REFUND, gate: { max_error_rate: 0.6 } })
  expect([code, result.errors]).toEqual([0, 1])
})
