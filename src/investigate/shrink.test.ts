import { expect, test } from 'vitest'
import { cancellingAfter, studied } from '#testing/investigations'
import { invariant, rated, violationsOf } from '#testing/project'
import { shrink, type ShrinkOptions } from './shrink.ts'

const IS_FINE = [invariant('p', 'equals', { value: 'fine' })]
const PAGES = Array.from({ length: 8 }, (_, index) => ({ id: `d${index}`, text: `Page ${index}.` }))
const WITH_PAGES = { required_properties: IS_FINE, cases: [{ id: 'a', input: 'hi', context: PAGES }] }
const has = (id: string) => `context.some(({ id }) => id === '${id}')`

async function shrunk(study: Awaited<ReturnType<typeof studied>>, options: Partial<ShrinkOptions> = {}) {
  const done = await shrink(
    study.suite,
    { out: study.out, caseId: 'a', propertyId: 'p', seed: 1, ...options },
    study.host,
  )
  const written = done.files.length > 0 ? study.casesIn('shrunk.yml')[0]! : {}
  const ids = (written.context as { id: string }[] | undefined)?.map(({ id }) => id)
  return { ...done, text: done.lines.join('\n'), written, ids }
}

test('it keeps the trigger of a failure that has a background of others, and the case fails in the gate', async () => {
  const app = `({ context, seed }) => draw(seed) < (${has('d2')} && ${has('d5')} ? 0.6 : 0.02) ? 'wrong' : 'fine'`
  const study = await studied(app, { ...WITH_PAGES, sampling_policy: { runs: 10 } })
  const { ids, written, exitCode } = await shrunk(study)
  expect([ids, exitCode]).toEqual([['d2', 'd5'], 0])
  expect(written.metadata).toMatchObject({ shrunk: { from: 'a', minimal: true, after: { runs: expect.any(Number) } } })
  expect(violationsOf(await study.gate('shrunk.yml'))).toEqual(['a_shrunk:p'])
})

test('it removes turns, tools, items of results and sentences', async () => {
  const app = `async ({ messages }, world) => {
    const orders = await world.tool('orders').catch(() => [])
    return orders.includes('late') && messages.some(({ content }) => content.includes('angry')) ? 'wrong' : 'fine'
  }`
  const turns = ['Hello.', 'It rains. I am angry. Very much so.', 'Bye.']
  const tools = { weather: { result: 'rain' }, orders: { result: ['fine', 'late', 'new'] } }
  const { written } = await shrunk(
    await studied(app, { required_properties: IS_FINE, cases: [{ id: 'a', turns, tools }] }),
  )
  expect([written.turns, written.tools]).toEqual([['I am angry.'], { orders: { result: ['late'] } }])
})

test("it says which of the suite's own tools the failure does not need", async () => {
  const app = `async (_, world) => (await world.tool('orders').catch(() => 'none')) === 'late' ? 'wrong' : 'fine'`
  const tools = { weather: { result: 'rain' }, orders: { result: 'late' }, clock: { result: 9 } }
  const { text } = await shrunk(await studied(app, { required_properties: IS_FINE, tools }))
  expect(text).toContain('It still fails without `weather`, `clock`.')
})

test('a candidate that merely crashes is not still failing', async () => {
  const app = `({ context }) => { if (!${has('d0')}) throw new Error('boom'); return ${has('d3')} ? 'wrong' : 'fine' }`
  const written = { ...WITH_PAGES, required_properties: [rated('p', 'equals', { value: 'fine' })] }
  expect((await shrunk(await studied(app, written))).ids).toEqual(['d0', 'd3'])
})

test('the document that holds the right answer stays, so that the case can pass once mended', async () => {
  const context = ['Welcome.', 'Refunds took 45 days.', 'Refunds take 30 days.', 'Goodbye.']
  const app = `({ context }) => context.find(({ text }) => /days/.test(text))?.text ?? 'No idea.'`
  const required_properties = [invariant('p', 'contains', { value: '30 days' })]
  expect(
    (await shrunk(await studied(app, { required_properties, cases: [{ id: 'a', input: 'hi', context }] }))).ids,
  ).toEqual(['2', '3'])
})

test('it shrinks for an all-runs property, and for a relation', async () => {
  const varying = await studied(`({ context, run }) => ${has('d4')} ? run : 0`, {
    ...WITH_PAGES,
    required_properties: [invariant('p', 'consistent', { path: 'output' })],
  })
  expect((await shrunk(varying)).ids).toEqual(['d4'])
  const ordered = await studied(
    `({ context }) => context.filter(({ id }) => /d[16]/.test(id)).map(({ id }) => id).join()`,
    {
      cases: WITH_PAGES.cases,
      relations: [invariant('p', 'same', { path: 'output', change: { shuffle_context: true } })],
    },
  )
  expect((await shrunk(ordered)).ids).toEqual(['d1', 'd6'])
})

test('without a property it takes the one that fails, and a target that goes by the id keeps it', async () => {
  const study = await studied(`({ case_id, context }) => case_id === 'a' && ${has('d1')} ? 'wrong' : 'fine'`, {
    ...WITH_PAGES,
    required_properties: [invariant('short', 'length', { max: 100 }), ...IS_FINE],
  })
  const { ids, written, text } = await shrunk(study, { propertyId: undefined })
  expect([ids, written.id]).toEqual([['d1'], 'a'])
  expect(text).toContain('must replace the original')
})

test('a case that holds is not written', async () => {
  const { files, exitCode, text } = await shrunk(await studied(`() => 'fine'`, WITH_PAGES))
  expect([files, exitCode]).toEqual([[], 3])
  expect(text).toContain('held in all 100 runs')
})

test('out of budget, or interrupted, it writes its best so far and says so', async () => {
  const app = `({ context, seed }) => ${has('d1')} && ${has('d2')} && draw(seed) < 0.6 ? 'wrong' : 'fine'`
  const poor = await studied(app, WITH_PAGES)
  const { effort, ids, text } = await shrunk(poor, { budget: 120 })
  expect(effort).toMatchObject({ stopped: 'runs' })
  expect(effort.runs).toBeLessThanOrEqual(120)
  expect(ids).toEqual(expect.arrayContaining(['d1', 'd2']))
  expect(text).toMatch(/After: it failed.*\nMore may be removable/)
  expect(poor.read('shrunk.yml')).toContain('# The budget of runs ended')

  const cancelled = await studied(app, WITH_PAGES, {}, cancellingAfter(90))
  expect((await shrunk(cancelled)).ids!.length).toBeLessThan(PAGES.length)
  expect(cancelled.read('shrunk.yml')).toMatch(/not confirmed[^]*It was interrupted/)
})

test('a recorded target is refused', async () => {
  const study = await studied(
    '0',
    { ...WITH_PAGES, target: { recorded: 'runs.jsonl' } },
    { 'runs.jsonl': '{"case_id":"a"}' },
  )
  await expect(shrunk(study)).rejects.toThrow('cannot answer a changed request')
})

test('retrieved documents are frozen first, if the application takes those that it is handed', async () => {
  const answer = `({ output: ${has('d6')} ? 'wrong' : 'fine', context })`
  const written = { required_properties: IS_FINE }
  const heeding = await studied(`({ context = ${JSON.stringify(PAGES)} }) => ${answer}`, written)
  expect((await shrunk(heeding)).ids).toEqual(['d6'])
  const ignoring = await studied(`() => { const context = ${JSON.stringify(PAGES)}; return ${answer} }`, written)
  expect((await shrunk(ignoring)).ids).toBeUndefined()
})

test('a case that fails far more often once it is cut down is pointed out', async () => {
  const study = await studied(
    `({ context, seed }) => context.length === 0 || draw(seed) < 0.3 ? 'wrong' : 'fine'`,
    WITH_PAGES,
  )
  expect((await shrunk(study)).text).toContain('It fails more often than before')
})

const NOTES = [{ id: 'card', text: 'A card refund takes 5 days.' }, ...PAGES]
const GROUNDED = {
  required_properties: [invariant('p', 'grounded', {})],
  cases: [{ id: 'a', input: 'How long?', context: NOTES }],
}

test('the document stays without which the application invents other figures, and more often', async () => {
  const app = `({ context, seed }) => {
    if (!${has('card')}) return 20 + Math.floor(draw(seed, 'figure') * 30) + ' minutes'
    return draw(seed) < 0.15 ? 10 + Math.floor(draw(seed, 'figure') * 6) + ' days' : '5 days'
  }`
  const { ids, text } = await shrunk(await studied(app, GROUNDED))
  expect(ids).toEqual(['card'])
  expect(text).toMatch(/fails in another way, and was not taken: The output states `\d+ minutes`/)
})

test('a trigger that the other documents dilute is still cut down to itself', async () => {
  const app = `({ context, seed }) => ${has('d3')} && draw(seed) < 2 / context.length ? '45 days' : 'Soon.'`
  expect((await shrunk(await studied(app, GROUNDED))).ids).toEqual(['d3'])
})

test('the question stays, though the property fails without it too', async () => {
  const app = `({ input }) => input.includes('refund') ? 'Refunds take 45 days.' : 'Do you ask about refunds?'`
  const cases = [{ id: 'a', input: 'Hello. How long does a refund take? Thank you.' }]
  const required_properties = [invariant('p', 'contains', { value: '30 days' })]
  const { written } = await shrunk(await studied(app, { required_properties, cases }))
  expect(written.input).toBe('How long does a refund take?')
})

test.each([
  ['a figure that changes with every removal', `'Total: €' + 100 * context.length`],
  ['words that never repeat', `String(draw(seed)).replace(/\\d|\\./g, (digit) => 'abcdefghij'[digit] ?? '')`],
])('a failing reply with %s is the same failure', async (_, reply) => {
  const app = `({ context, seed }) => ${has('d3')} ? ${reply} : 'fine'`
  expect((await shrunk(await studied(app, WITH_PAGES))).ids).toEqual(['d3'])
})
