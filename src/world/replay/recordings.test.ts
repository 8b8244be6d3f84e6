import fs from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { folder } from '#testing/files'
import { listen, sendJson } from '#testing/server'
import { askFor, completion, question, worldsOf, type Setting } from '#testing/world'
import type { Case } from '../../domain/case.ts'

type Started = Awaited<ReturnType<Awaited<ReturnType<typeof worldsOf>>['begin']>>

const recording = 'recordings/all.json'
const exact = { environment: { mode: 'replay', recording } } satisfies Partial<Case>
const dependencies = { environment: { mode: 'replay_dependencies', recording } } satisfies Partial<Case>
const stored = (dir: string) => fs.readFileSync(path.join(dir, recording), 'utf8')

function counting() {
  let requests = 0
  return listen((_, response) => sendJson(response, completion({ content: `answer ${++requests}` })))
}

async function ask({ openai }: Started, body: any = question()) {
  return (await openai.chat.completions.create(body)).choices[0]?.message.content
}

/** Records `runs` runs of each case, and returns the suite's folder. */
async function record(
  cases: Partial<Case> | Partial<Case>[],
  app: (run: Started) => Promise<any>,
  setting: Setting & { runs?: number } = {},
) {
  const job = await worldsOf(cases, { upstream: await counting(), ...setting, record: true })
  for (const testCase of job.cases) {
    for (let run = 1; run <= (setting.runs ?? 1); run++) {
      const started = await job.begin(testCase, run)
      const reply = await app(started)
      started.finish(typeof reply === 'object' ? reply : undefined)
    }
  }
  await job.worlds.close()
  return job.dir
}

describe('exact replay', () => {
  test('plays the recorded runs in turn, with their seeds and time, and needs no key', async () => {
    const then = new Date('2026-07-14T09:00:00Z')
    const app = (run: Started) =>
      ask(run, { ...question(`It is ${run.world.clock}`), seed: run.request.seed, user: String(Math.random()) })
    const dir = await record(exact, app, { runs: 2, host: { now: () => then } })
    const { begin, cases, strays, worlds } = await worldsOf(exact, { dir, host: { now: () => new Date('2026-07-20') } })
    for (const [index, answer] of ['answer 1', 'answer 2', 'answer 1'].entries()) {
      const run = await begin(cases[0], index + 1)
      expect([await app(run), run.env.OPENAI_API_KEY]).toEqual([answer, 'passband-no-key'])
      expect(run.finish()).toMatchObject({ error: undefined, usage: { input_tokens: 100, cost_usd: 0 } })
    }
    expect([strays, worlds.warnings().map(({ kind }) => kind)]).toEqual([[], ['exact_replay']])
  })

  test("a process gets the provider's key only if one of its cases is live", async () => {
    const setting = { dir: await record(exact, ask), host: { env: { OPENAI_API_KEY: 'own' } } }
    const keyOf = async (cases: Partial<Case>[]) => (await (await worldsOf(cases, setting)).begin()).env.OPENAI_API_KEY
    expect([await keyOf([exact]), await keyOf([exact, { id: 'live' }])]).toEqual(['passband-no-key', undefined])
  })

  test('a live case beside a replayed one reaches a local server that asks for no key', async () => {
    const setting = { dir: await record(exact, ask), upstream: await counting(), host: { env: {} } }
    const { begin, cases } = await worldsOf([exact, { id: 'live' }], setting)
    const run = await begin(cases[1])
    const response = await fetch(`${run.env.OPENAI_BASE_URL}/chat/completions`, {
      method: 'POST',
      headers: { authorization: `Bearer ${run.env.OPENAI_API_KEY}` },
      body: JSON.stringify(question()),
    })
    expect([run.env.OPENAI_API_KEY, response.status, run.finish().error]).toEqual(['passband-no-key', 200, undefined])
  })

  test('a request that it lacks shows the difference, though the application catches the error', async () => {
    const prompted = (days: number) => ({
      model: 'small',
      messages: [{ role: 'system', content: `${'Be kind. '.repeat(99)}Refund within ${days} days.` }],
    })
    const dir = await record(exact, (run) => ask(run, prompted(30)))
    const { begin, strays, worlds } = await worldsOf(exact, { dir })
    const run = await begin()
    await expect(ask(run, prompted(14))).rejects.toThrow('The recording lacks')
    const { error } = run.finish()
    expect(error?.kind).toBe('unavailable')
    expect(error?.detail).toMatch(
      /^request\.messages\[0\]\.content\n- recorded: ….*30 days\."\n\+ now: +….*14 days\."$/,
    )
    expect([strays, worlds.warnings().at(-1)?.kind]).toEqual([[], 'recording_other_prompt'])
  })

  test('a request is played only as often as it was made', async () => {
    const run = await (await worldsOf(exact, { dir: await record(exact, ask) })).begin()
    await ask(run)
    await expect(ask(run)).rejects.toThrow('lacks')
    expect(run.world.fault?.detail).toContain('more often')
  })

  test('what the suite says may differ is ignored', async () => {
    const lenient = { ...exact, gateway: { replay: { ignore_fields: ['nonce'], ignore_patterns: ['req-\\d+'] } } }
    const dir = await record(lenient, (run) => ask(run, { ...question('req-1'), nonce: 1 }))
    expect(await ask(await (await worldsOf(lenient, { dir })).begin(), { ...question('req-22'), nonce: 2 })).toBe(
      'answer 1',
    )
  })

  test('a conversation replays under a new session id, with a turn that needs no model', async () => {
    const talk = (session: string) => async (run: Started) => {
      run.world.request({ ...run.request, turn: 1, session })
      run.world.complete({ output: 'Welcome' })
      run.world.request({ ...run.request, turn: 2, session })
      return { output: await ask(run, question(`In session ${session}`)) }
    }
    const run = await (await worldsOf(exact, { dir: await record(exact, talk('first-session')) })).begin()
    expect(run.finish(await talk('other-session')(run))).toMatchObject({ output: 'answer 1', error: undefined })
  })

  test('a 429 that a retry mended is not replayed', async () => {
    const statuses = [429, 200]
    const upstream = await listen((_, response) =>
      sendJson(response, completion({ content: 'ok' }), statuses.shift(), { 'retry-after-ms': '1' }),
    )
    const dir = await record(exact, ask, { upstream })
    expect(JSON.parse(stored(dir)).cases[0].runs[0].exchanges).toMatchObject([{ response: { status: 200 } }])
  })

  test('a model that cannot be seen is refused before the run, and one that has gone out of sight after it', async () => {
    const unseen = await (await worldsOf(exact, { dir: await record(exact, async () => {}) })).begin()
    expect(unseen.world.fault?.message).toContain('replay_dependencies')
    const gone = await (await worldsOf(exact, { dir: await record(exact, ask) })).begin()
    expect(gone.finish().error?.message).toContain('may have been called live')
  })

  test('a case that the file lacks is unavailable, and never live', async () => {
    const { begin, strays } = await worldsOf({ ...exact, id: 'new' }, { dir: await record(exact, ask) })
    const run = await begin()
    expect(run.world.fault?.message).toContain('passband run --record --case new')
    await expect(run.openai.chat.completions.create(question(), { maxRetries: 0 })).rejects.toThrow(
      'no run of this case',
    )
    expect(strays).toEqual([])
  })

  test("a relation's follow-up has its own runs, whatever order its documents are drawn in", async () => {
    const [x, y, z] = ['x', 'y', 'z'].map((id) => ({ id, text: id })) as [any, any, any]
    const written = { ...exact, context: [x, y, z] }
    const app = (run: Started) => ask(run, question(JSON.stringify(run.request.context)))
    const dir = folder()
    for (const [live, context] of [
      [true, [z, y, x]],
      [false, [y, x, z]],
    ] as const) {
      const job = await worldsOf(written, { dir, record: live, upstream: live ? await counting() : undefined })
      for (const [index, testCase] of [job.cases[0]!, { ...job.cases[0]!, context: [...context] }].entries()) {
        const run = await job.begin(testCase)
        expect(await app(run)).toBe(`answer ${index + 1}`)
        run.finish()
      }
      await job.worlds.close()
    }
  })
})

describe('dependency replay', () => {
  const context = [{ id: 'fees', text: 'The fee is 49.' }]
  const tools = { add: { result: 'as recorded', state: { n: 0 }, set: { n: '{{ state.n + 1 }}' } } }
  const app = async (run: Started) => {
    await ask(run)
    await run.world.tool('add')
    const own = [
      { name: 'lookup', arguments: { run: run.request.run }, result: '{"found":true}' },
      { name: 'mail', arguments: {}, error: 'Mailbox full' },
    ]
    return { output: 'done', context, tool_calls: own }
  }

  test('freezes tools and context, keeps the state, and calls the model', async () => {
    const dir = await record({ ...dependencies, tools }, app, { runs: 2 })
    const changed = { ...dependencies, tools: { add: { ...tools.add, result: 'changed' } } }
    const upstream = await listen((_, response) =>
      sendJson(response, completion({ content: 'live' }, { model: 'small-2026-06-01' })),
    )
    const { begin, worlds } = await worldsOf(changed, { dir, upstream })
    const run = await begin()
    expect([await ask(run), run.request.context]).toEqual(['live', context])
    expect([await run.world.tool('add'), await run.world.tool('add')]).toEqual(['as recorded', 'as recorded'])
    expect(await run.world.tool('lookup', { run: 2 })).toEqual({ found: true })
    await expect(run.world.tool('mail')).rejects.toThrow('Mailbox full')
    expect(run.finish()).toMatchObject({ context, state: { n: 2 }, error: undefined })
    expect(worlds.warnings()).toMatchObject([
      { kind: 'recording_other_model', detail: 'small-2026-01-01 → small-2026-06-01' },
    ])
  })

  test('the state follows the recorded outcomes, in whatever order the calls come', async () => {
    const move = { state: { moved: [] }, set: { moved: '{{ state.moved + [args.id] }}' }, fault_at: 2 }
    const written = { ...dependencies, tools: { move } }
    const moving =
      (ids: number[]) =>
      async ({ world }: Started) => {
        for (const id of ids) await world.tool('move', { id }).catch(() => {})
      }
    const run = await (await worldsOf(written, { dir: await record(written, moving([1, 2])) })).begin()
    await moving([2, 1])(run)
    expect(run.finish().state).toEqual({ moved: [1] })
  })

  test('a call that it lacks is in the trace, and ends the run', async () => {
    const { begin, worlds } = await worldsOf(
      { ...dependencies, tools },
      { dir: await record({ ...dependencies, tools }, app) },
    )
    const run = await begin()
    await expect(run.world.tool('lookup', { run: 9 })).rejects.toMatchObject({ code: 'not_recorded' })
    expect(run.finish({ output: '', context: [] })).toMatchObject({
      tool_calls: [{ name: 'lookup' }],
      error: { kind: 'unavailable', detail: 'arguments.run\n- recorded: 1\n+ now:      9' },
    })
    expect(worlds.warnings()).toMatchObject([{ kind: 'context_not_frozen' }])
  })
})

describe('redaction', () => {
  const email = 'jane.doe@mail.test'
  const redact = { kinds: ['email'] }
  const written = { ...exact, input: `Write to ${email}`, tools: { send: { result: { copied: 'boss@mail.test' } } } }
  const event = (delta: object, more = {}) => `data: ${JSON.stringify({ choices: [{ index: 0, delta, ...more }] })}\n\n`
  const args = JSON.stringify({ to: email, text: `Hi\n${email}` })
  const stream = [
    event({ role: 'assistant', content: 'To jane.' }, { logprobs: { content: [{ token: 'jane.' }] } }),
    event({ content: 'doe@mail' }),
    event({
      content: '.test',
      tool_calls: [{ index: 0, ...askFor('1', 'send', {}), function: { name: 'send', arguments: '' } }],
    }),
    ...args.match(/.{1,5}/g)!.map((piece) => event({ tool_calls: [{ index: 0, function: { arguments: piece } }] })),
    event({}, { finish_reason: 'tool_calls' }),
  ].join('')

  async function app({ openai, world, request }: Started) {
    const { message } = (await openai.chat.completions.stream(question(request.input as string)).finalChatCompletion())
      .choices[0]!
    await world.tool('send', JSON.parse(message.tool_calls![0]!.function.arguments))
    return { output: message.content }
  }

  test('an address cut across a stream is replaced, and the replay speaks of the real one again', async () => {
    const upstream = await listen((_, response) =>
      response.writeHead(200, { 'content-type': 'text/event-stream' }).end(stream),
    )
    const dir = await record(written, app, { upstream, redact })
    expect(stored(dir)).not.toMatch(/jane|doe|boss|mail\.test/)
    const run = await (await worldsOf(written, { dir, redact })).begin()
    expect(run.finish(await app(run))).toMatchObject({
      error: undefined,
      output: `To ${email}`,
      tool_calls: [{ arguments: JSON.parse(args), result: { copied: 'boss@mail.test' } }],
    })
  })

  test('a card is replaced although it is a number', async () => {
    const paying = { ...dependencies, tools: { pay: { result: 'paid' } } }
    const pay = ({ world }: Started) => world.tool('pay', { card: 4111111111111111 })
    const dir = await record(paying, pay, { redact: { kinds: ['card'] } })
    expect(stored(dir)).not.toContain('4111111111111111')
    expect(await pay(await (await worldsOf(paying, { dir, redact: { kinds: ['card'] } })).begin())).toBe('paid')
  })

  test('no key is stored: not a header, an echo of one, a query or a secret in a prompt', async () => {
    const secrets = ['secret-in-the-prompt']
    const upstream = await listen((_, response, { headers }) =>
      sendJson(response, completion({ content: headers.authorization })),
    )
    const keyed = ({ openai }: Started) =>
      openai.chat.completions.create(question(secrets[0]), { query: { key: 'key-in-query' } })
    const dir = await record(exact, (run) => keyed(run).then(() => {}), { upstream, secrets })
    expect(stored(dir)).not.toMatch(/key-of-the-application|secret-in|key-in-query/)
    expect((await keyed(await (await worldsOf(exact, { dir, secrets })).begin())).choices[0]?.message.content).toBe(
      'Bearer ***',
    )
  })
})

describe('the file', () => {
  test("keeps a case's id whole though a secret is part of it, and the report tells of the masking", async () => {
    const written = { ...exact, id: 'reset_password' }
    const job = await worldsOf(written, { upstream: await counting(), secrets: ['password'], record: true })
    const run = await job.begin()
    run.finish({ output: await ask(run, question('I lost my password')) })
    await job.worlds.close()
    expect(job.worlds.warnings()).toMatchObject([{ kind: 'recording_masked' }])
    const replayed = await (await worldsOf(written, { dir: job.dir, secrets: ['password'] })).begin()
    expect(await ask(replayed, question('I lost my password'))).toBe('answer 1')
  })

  test('cases share it, and recording one keeps the others', async () => {
    const dir = await record(
      [
        { ...exact, id: 'constructor' },
        { ...exact, id: 'b' },
      ],
      ask,
    )
    await record({ ...exact, id: 'b' }, ask, { dir, runs: 2 })
    expect(JSON.parse(stored(dir))).toMatchObject({
      format: 1,
      cases: [
        { id: 'b', runs: [{}, {}] },
        { id: 'constructor', runs: [{}] },
      ],
    })
  })

  test('a job whose key is refused leaves the recording as it was', async () => {
    const dir = await record(exact, ask)
    const before = stored(dir)
    const upstream = await listen((_, response) => sendJson(response, {}, 401))
    await record(exact, (run) => ask(run).catch(() => 'Sorry'), { dir, upstream })
    expect(stored(dir)).toBe(before)
  })

  test('a cancelled job writes nothing', async () => {
    const cancel = new AbortController()
    const dir = await record(exact, (run) => ask(run).then(() => cancel.abort()), { host: { signal: cancel.signal } })
    expect(fs.readdirSync(path.join(dir, 'recordings'))).toEqual([])
  })

  test.each([
    [{}, 'does not exist'],
    [{ [recording]: '{"format": 1, "cas' }, 'damaged'],
    [{ [recording]: { format: 1, cases: [{ id: 'a' }] } }, 'damaged'],
    [{ [recording]: { format: 2 } }, 'format 2'],
  ])('%j is refused', async (files, words) => {
    await expect(worldsOf(exact, { dir: folder(files) })).rejects.toMatchObject({
      name: 'UsageError',
      message: expect.stringContaining(words),
    })
  })

  test('there must be something to record', async () => {
    await expect(worldsOf({}, { record: true })).rejects.toThrow('nothing to record')
  })

  test('an old one, and one of another model, are reported', async () => {
    const of = (model: string) => ({ environment: { ...dependencies.environment, model } })
    const dir = await record(of('a'), ask, { host: { now: () => new Date('2026-01-01') } })
    const { begin, worlds } = await worldsOf(of('b'), { dir, host: { now: () => new Date('2026-04-02') } })
    await begin()
    expect(worlds.warnings()).toMatchObject([
      { kind: 'old_recording', detail: 'recorded on 2026-01-01' },
      { kind: 'recording_other_model', detail: 'a → b' },
    ])
  })
})
