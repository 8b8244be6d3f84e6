// Sends real exchanges through the gateway to the official SDKs, and then replays them.
// Usage: npm run bench:gateway -- FOLDER
// Each JSON file under FOLDER holds [{request: {method, path, body}, response: {status, contentType, body}}].
import fs from 'node:fs'
import http from 'node:http'
import type { AddressInfo } from 'node:net'
import os from 'node:os'
import path from 'node:path'
import { text } from 'node:stream/consumers'
import { isDeepStrictEqual } from 'node:util'
import Anthropic from '@anthropic-ai/sdk'
import OpenAI from 'openai'
import { globSync } from 'tinyglobby'
import { aCase, aSuite } from '../../fixtures/testing/samples.ts'
import type { JsonObject } from '../../src/domain/json.ts'
import type { Reply } from '../../src/domain/reply.ts'
import { createRedactor } from '../../src/redaction/redactor.ts'
import { openWorlds } from '../../src/world/worlds.ts'
import { scriptHost } from '../script-host.ts'

interface Sample {
  id: string
  request: { path: string; body: JsonObject }
  response: { status: number; contentType: string; body: string }
}

/** What an application gets: the response's bytes, and what its SDK makes of them. */
interface Received {
  bytes: string
  value: unknown
}

interface Played extends Received {
  reply: Reply
  fault?: string
}

type Env = Record<string, string>

function readSamples(folder: string): Sample[] {
  return globSync('**/*.json', { cwd: folder })
    .toSorted()
    .flatMap((file) => {
      const exchanges = JSON.parse(fs.readFileSync(path.join(folder, file), 'utf8')) as Omit<Sample, 'id'>[]
      return exchanges.map((exchange, index) => ({ ...exchange, id: `${file}#${index + 1}` }))
    })
}

/** Stands in for the providers: it answers with the sample that is `current`, in chunks that cut through events. */
async function startProvider(): Promise<{
  env: Env
  state: { current?: Sample; bodies: string[] }
  close: () => void
}> {
  const state: { current?: Sample; bodies: string[] } = { bodies: [] }
  const server = http.createServer((request, response) => {
    void text(request).then((body) => {
      state.bodies.push(`${request.url} ${body}`)
      const { status = 500, contentType = 'text/plain', body: answer = '' } = state.current?.response ?? {}
      const bytes = Buffer.from(answer)
      response.writeHead(status, { 'content-type': contentType })
      for (let at = 0; at < bytes.length; at += 97) response.write(bytes.subarray(at, at + 97))
      response.end()
    })
  })
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`
  const env = { OPENAI_BASE_URL: `${url}/v1`, ANTHROPIC_BASE_URL: url }
  return { env, state, close: () => server.close().closeAllConnections() }
}

async function throughSdk({ request }: Sample, env: Env): Promise<Received> {
  let bytes = Promise.resolve('')
  const keepingBytes: typeof fetch = async (input, init) => {
    const response = await fetch(input, init)
    bytes = response.clone().text()
    return response
  }
  const options = { apiKey: 'no-key-is-needed', maxRetries: 0, timeout: 60_000, fetch: keepingBytes }
  const openai = new OpenAI({ ...options, baseURL: env.OPENAI_BASE_URL })
  const anthropic = new Anthropic({ ...options, baseURL: env.ANTHROPIC_BASE_URL })
  const body = request.body as never
  const create = (): Promise<unknown> => {
    if (request.path.includes('/messages')) return anthropic.messages.create(body)
    return request.path.includes('/responses') ? openai.responses.create(body) : openai.chat.completions.create(body)
  }
  try {
    const value = await create()
    const events: unknown[] = []
    if (request.body.stream) for await (const event of value as AsyncIterable<unknown>) events.push(event)
    return { value: request.body.stream ? events : value, bytes: await bytes }
  } catch (error) {
    if (!(error instanceof OpenAI.APIError || error instanceof Anthropic.APIError)) throw error
    return { value: { status: error.status, message: error.message }, bytes: await bytes }
  }
}

async function playAll(
  samples: Sample[],
  dir: string,
  env: Env,
  record: boolean,
  cue: (sample: Sample) => void,
): Promise<Played[]> {
  const cases = samples.map(({ id }) => aCase({ id, environment: { mode: 'replay', recording: 'recording.json' } }))
  const quiet = (): void => {}
  const host = scriptHost(dir, { env, info: quiet, warn: quiet })
  const worlds = await openWorlds(aSuite({ dir, cases }), cases, host, {
    redactor: await createRedactor({ secrets: [] }),
    record,
  })
  const played: Played[] = []
  for (const [index, sample] of samples.entries()) {
    const testCase = cases[index]!
    const station = (await worlds.station(testCase))!
    const world = worlds.begin({ case: testCase, run: 1, seed: 1 })
    station.attach(world)
    cue(sample)
    const received = await throughSdk(sample, station.env)
    const reply = world.complete({ output: '' })
    world.end({ case_id: sample.id, run: 1, seed: 1, ...reply })
    played.push({ ...received, reply, fault: world.fault?.message })
  }
  await worlds.close()
  return played
}

async function main(folder: string | undefined): Promise<number> {
  const samples = folder && fs.existsSync(folder) ? readSamples(folder) : []
  if (samples.length === 0) {
    console.error('Name a folder of recorded exchanges: npm run bench:gateway -- FOLDER')
    return 2
  }
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'passband-gateway-'))
  const { env, state, close } = await startProvider()
  try {
    const cue = (sample: Sample): void => void (state.current = sample)
    const direct: Received[] = []
    for (const sample of samples) {
      cue(sample)
      direct.push(await throughSdk(sample, env))
    }
    const sentDirectly = state.bodies.splice(0)
    const live = await playAll(samples, dir, env, true, cue)
    const sentLive = state.bodies.splice(0)
    const replayed = await playAll(samples, dir, env, false, cue)

    const intact = ({ bytes, value, fault }: Played, at: number): boolean =>
      fault === undefined && bytes === samples[at]?.response.body && isDeepStrictEqual(value, direct[at]?.value)
    const unchanged = live.map((played, at) => intact(played, at) && sentLive[at] === sentDirectly[at])
    const same = replayed.map(
      (played, at) => intact(played, at) && isDeepStrictEqual(played.reply.tool_calls, live[at]?.reply.tool_calls),
    )

    const rows: Record<string, Record<string, number>> = {}
    for (const [at, { id, request }] of samples.entries()) {
      const { reply, fault } = live[at]!
      const counts = {
        exchanges: true,
        streams: request.body.stream === true,
        unchanged: unchanged[at],
        replayed: same[at],
        calls: reply.tool_calls?.length ?? 0,
        'with usage': reply.usage?.input_tokens !== undefined,
      }
      for (const name of [request.path.split('?')[0]!, 'all']) {
        const row = (rows[name] ??= {})
        for (const [column, count] of Object.entries(counts)) row[column] = (row[column] ?? 0) + Number(count)
      }
      if (!unchanged[at] || !same[at]) console.error(`${id}: ${fault ?? replayed[at]?.fault ?? 'it differs'}`)
    }
    const { all, ...byApi } = rows
    console.table({ ...byApi, all })
    console.log(`Requests that reached the provider during the replay: ${state.bodies.length}`)
    return [...unchanged, ...same].every(Boolean) && state.bodies.length === 0 ? 0 : 1
  } finally {
    close()
    fs.rmSync(dir, { recursive: true, force: true })
  }
}

process.exitCode = await main(process.argv[2])
