import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { expect, onTestFinished, test } from 'vitest'
import { question, worldsOf } from '#testing/world'

const tools = {
  orders: { description: 'Lists orders', parameters: { type: 'object', required: ['id'] }, result: { total: 52 } },
  'pay/now': { fault: 'rate_limit' as const },
  broken: { fault: 'malformed' as const, result: [1, 2, 3] },
}
const post = (url: string, body: unknown, headers = {}) =>
  fetch(url, { method: 'POST', body: JSON.stringify(body), headers })

test('a case with no tools, gateway or recording needs no station', async () => {
  const { worlds, cases } = await worldsOf({})
  expect(await worlds.station(cases[0]!)).toBeUndefined()
})

test('the tools and the clock answer over HTTP', async () => {
  const { begin } = await worldsOf(
    { tools, environment: { clock: '2026-07-14T09:00:00Z' } },
    { host: { env: { NO_PROXY: 'intranet' } } },
  )
  const { env, finish, world } = await begin()
  const url = env.PASSBAND_WORLD_URL
  expect(await (await post(`${url}/tools/orders`, { id: 1 })).json()).toEqual({ total: 52 })
  expect(await (await post(`${url}/tools/broken`, {})).text()).toBe('[1,2')
  const statuses = []
  for (const name of ['orders', 'pay%2Fnow', 'nothing%']) statuses.push((await post(`${url}/tools/${name}`, {})).status)
  expect(statuses).toEqual([400, 429, 404])
  expect(await (await fetch(`${url}/now`)).json()).toBe('2026-07-14T09:00:00.000Z')
  expect((await (await fetch(`${url}/tools`)).json())[0]).toMatchObject({ name: 'orders', description: 'Lists orders' })
  expect(world.blame({ kind: 'transient', message: 'The service answered 429.' }).kind).toBe('crash')
  expect(finish().tool_calls?.map(({ name }) => name)).toEqual(['orders', 'broken', 'orders', 'pay/now', 'nothing%'])
  expect([env.no_proxy, env.OPENAI_BASE_URL]).toEqual(['intranet,127.0.0.1', undefined])
})

test('one MCP client lists the tools before any run, and calls them in each', async () => {
  const { worlds, cases } = await worldsOf({ tools })
  const station = (await worlds.station(cases[0]!))!
  const client = new Client({ name: 'test', version: '1' })
  await client.connect(new StreamableHTTPClientTransport(new URL(station.env.PASSBAND_MCP_URL!)))
  onTestFinished(() => client.close())
  expect((await client.listTools()).tools).toMatchObject([
    { name: 'orders', inputSchema: { required: ['id'] } },
    {},
    {},
  ])
  expect(await client.callTool({ name: 'orders', arguments: { id: 1 } })).toMatchObject({ isError: true })

  for (const run of [1, 2]) {
    const world = worlds.begin({ case: cases[0]!, run, seed: 1 })
    station.attach(world)
    const answer = await client.callTool({ name: 'orders', arguments: { id: run } })
    expect(answer).toMatchObject({ content: [{ text: '{"total":52}' }], structuredContent: { total: 52 } })
    for (const name of ['orders', 'pay/now', 'nothing']) expect((await client.callTool({ name })).isError).toBe(true)
    expect(world.complete({}).tool_calls).toMatchObject([
      { arguments: { id: run } },
      ...['invalid_arguments', 'rate_limit', 'unknown_tool'].map((code) => ({ error: { code } })),
    ])
  }
})

async function service(runs: number) {
  const { worlds, cases, strays } = await worldsOf({ tools, gateway: { script: ['Hi'] } })
  const station = (await worlds.station(cases[0]!))!
  const admitted = Array.from({ length: runs }, (_, run) => {
    const world = worlds.begin({ case: cases[0]!, run, seed: 1 })
    return { world, headers: station.admit(world) }
  })
  return { url: station.env.PASSBAND_WORLD_URL, admitted, strays }
}

test("a service's runs are told apart by their header or their address", async () => {
  const { url, admitted } = await service(2)
  await post(`${url}/tools/orders`, { id: 0 }, admitted[0]!.headers)
  await post(`${admitted[1]!.headers['x-passband-world']}/tools/orders`, { id: 1 })
  expect(admitted.map(({ world }) => world.complete({}).tool_calls)).toMatchObject([
    [{ arguments: { id: 0 } }],
    [{ arguments: { id: 1 } }],
  ])
})

test('a service that does not say which run fails them all, unless there is only one', async () => {
  const several = await service(2)
  expect((await post(`${several.url}/openai/v1/chat/completions`, question())).status).toBe(400)
  for (const { world } of several.admitted) expect(world.fault?.message).toContain('x-passband-run')
  const alone = await service(1)
  expect((await post(`${alone.url}/tools/orders`, { id: 1 })).status).toBe(200)
  expect(several.strays).toEqual([])
})

test("a late call does not enter another run's trace, and a scripted process is not live between runs", async () => {
  const { url, admitted, strays } = await service(2)
  admitted[0]!.world.end()
  expect((await post(`${url}/tools/orders`, { id: 0 }, admitted[0]!.headers)).status).toBe(400)
  expect((await post(`${url}/openai/v1/chat/completions`, question(), admitted[0]!.headers)).status).toBe(404)
  expect(admitted[1]!.world.complete({}).tool_calls).toEqual([])
  admitted[1]!.world.end()
  expect([(await post(`${url}/openai/v1/chat/completions`, question())).status, strays]).toEqual([400, []])
})
