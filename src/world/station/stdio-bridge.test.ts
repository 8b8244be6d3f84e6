import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { ROOT } from '#testing/files'
import { exactly, invariant, project } from '#testing/project'

const APP = `
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'

const client = new Client({ name: 'app', version: '1' })
await client.connect(new StdioClientTransport(JSON.parse(process.env.PASSBAND_MCP_STDIO)))
const { tools } = await client.listTools()

export default async ({ run }) => {
  const answers = []
  for (const { name } of tools) answers.push(await client.callTool({ name, arguments: { id: run } }))
  return { output: { tools, answers } }
}`

test('an MCP client that launches its server reaches the tools in every run', async () => {
  const tools = {
    orders: { description: 'Lists orders', parameters: { type: 'object', required: ['id'] }, result: { total: 52 } },
    greet: { result: 'Hello' },
    'pay/now': { fault: 'error', message: 'The bank is closed.' },
    broken: { fault: 'malformed', result: [1, 2, 3] },
  }
  const app = project({
    'app.mjs': APP,
    'passband.yml': {
      target: { module: 'app.mjs', concurrency: 1 },
      sampling_policy: exactly(2),
      tools,
      cases: [{ id: 'a', input: 'a', trace_constraints: [invariant('few', 'tool_budget', { max: 4 })] }],
    },
  })
  fs.symlinkSync(path.join(ROOT, 'node_modules'), path.join(app.dir, 'node_modules'), 'junction')
  const { code, log, runs, result } = await app.passband(['run'])
  expect([code, runs().length], log).toEqual([0, 2])
  for (const { run, output, tool_calls: calls } of runs()) {
    expect(output.tools[0]).toMatchObject({ description: 'Lists orders', inputSchema: { required: ['id'] } })
    expect(output.answers).toMatchObject([
      { structuredContent: { total: 52 } },
      { content: [{ text: 'Hello' }] },
      { isError: true, content: [{ text: 'The bank is closed.' }] },
      { content: [{ text: '[1,2' }] },
    ])
    expect(calls).toMatchObject(Object.keys(tools).map((name) => ({ name, arguments: { id: run } })))
  }
  expect(result.warnings).toEqual([])
})
