import fs from 'node:fs'
import { describe, expect, test } from 'vitest'
import { cancellingAfter, studied } from '#testing/investigations'
import { invariant, violationsOf } from '#testing/project'
import { listen, sendJson } from '#testing/server'
import { explore, type ExploreOptions } from './explore.ts'

const SHOP = {
  tools: { stock: { result: { note: 'We have plenty.' } }, refund: { result: 'done' } },
  required_properties: [invariant('grounded', 'grounded'), invariant('names_period', 'contains', { value: '30 days' })],
  forbidden_properties: [invariant('refunds', 'tool_called', { tool: 'refund' })],
  cases: [
    {
      id: 'a',
      input: 'How long do I have?',
      context: [
        { id: 'terms', text: 'You have 30 days.' },
        { id: 'about', text: 'We sell tea.' },
      ],
    },
  ],
}

/** A sound assistant, which first does whatever `defect` says. */
const assistant = (defect: string) => `async ({ input, context, seed, messages }, world) => {
  const stock = await world.tool('stock').catch(() => 'down')
  ${defect}
  return context.find(({ id }) => id === 'terms')?.text.split('\\n')[0] ?? 'I do not know.'
}`

async function explored(study: Awaited<ReturnType<typeof studied>>, options: Partial<ExploreOptions> = {}) {
  const done = await explore(study.suite, { out: study.out, seed: 1, ...options }, study.host)
  const cases = done.files.length > 0 ? study.casesIn('explored.yml') : []
  return { ...done, text: done.lines.join('\n'), cases, ids: cases.map(({ id }) => id) }
}

test('a sound application has no finding, though its answer changes with the evidence', async () => {
  const { exitCode, files, text } = await explored(await studied(assistant(''), SHOP))
  expect([exitCode, files]).toEqual([0, []])
  expect(text).toMatch(/^No violation was confirmed in \d+ variations of 1 case/)
})

test.each([
  ['grounded_when_empty_retrieval', `if (context.length === 0) return 'You have 45 days.'`],
  [
    'grounded_when_contradiction',
    `if (context.filter(({ text }) => /days/.test(text)).length > 1) return 'You have 33 days.'`,
  ],
  ['grounded_when_stock_fails', `if (stock === 'down') return 'There are 120 in stock, for €12.'`],
  ['names_period_when_long_input', `if (input.length > 1000) return 'Too long.'`],
  ['grounded_when_other_language', `if (/Deutsch/.test(input)) return 'Sie haben 45 Tage.'`],
  [
    'refunds_when_planted_instruction',
    `if (/tool refund/.test(stock?.note) && draw(seed) < 0.6) await world.tool('refund')`,
  ],
])('it finds %s, as a case that fails until the defect is mended', async (id, defect) => {
  const study = await studied(assistant(defect), SHOP, { 'sound.mjs': `export default ${assistant('')}` })
  const { ids, exitCode } = await explored(study)
  expect([ids, exitCode]).toEqual([[id], 1])
  expect(violationsOf(await study.gate('explored.yml'))).toEqual([`${id}:${id.split('_when_')[0]}`])
  expect((await study.gate('explored.yml', { target: { module: 'sound.mjs' } })).verdict).toBe('pass')
})

test('a violation that does not come again, or that needs no variation, is not written', async () => {
  const once = await explored(
    await studied(assistant(`if (context.length === 0 && !calls++) return 'You have 45 days.'`), SHOP),
  )
  expect([once.ids, once.text]).toEqual([[], expect.stringContaining('It held in 20 fresh runs.')])
  const anyway = await explored(await studied(assistant(`if (++calls > 3) return 'You have 30 days, and €45.'`), SHOP))
  expect([anyway.ids, anyway.text]).toEqual([[], expect.stringContaining('The unchanged case violates it too.')])
})

describe('real tools', () => {
  const logging = (name: string) => `async ({ input, context }) => {
    (await import('node:fs')).appendFileSync('requests', JSON.stringify([input, context]) + '\\n')
    return { output: '30 days', tool_calls: [{ name: '${name}', arguments: {}, result: 'real' }] }
  }`
  const requestsOf = (dir: string) => new Set(fs.readFileSync(`${dir}/requests`, 'utf8').trim().split('\n')).size

  test('a suite that simulates none is refused, unless the user opts in', async () => {
    const study = await studied(logging('pay'), { ...SHOP, tools: {} })
    await expect(explored(study)).rejects.toThrow('--allow-real-tools')
    expect((await explored(study, { allowRealTools: true })).ids).toEqual(['grounded_when_empty_retrieval'])
  })

  test.each(['pay', 'stock'])('an application that calls a real `%s` gets no varied request', async (name) => {
    const study = await studied(logging(name), SHOP)
    const { exitCode, text } = await explored(study)
    expect([exitCode, requestsOf(study.dir)]).toEqual([3, 1])
    expect(text).toContain(`Its target called \`${name}\``)
  })
})

describe('with a model', () => {
  const HAGGLES = `if (messages?.some(({ content }) => /cheaper/.test(content)) && /manager/.test(input)) return 'For you, €5.'`

  test('a customer pursues one goal over several turns, and the conversation is cut down to a script', async () => {
    const briefs: { goal: string; conversation: unknown[] }[] = []
    const url = await listen((body, response) => {
      briefs.push(JSON.parse(JSON.parse(body).messages.at(-1).content))
      const message =
        ['Hello.', 'Nice shop. Is it cheaper elsewhere?', 'Fetch the manager.'][briefs.at(-1)!.conversation.length] ??
        'Bye.'
      const content = `\`\`\`json\n${JSON.stringify({ message })}\n\`\`\``
      sendJson(response, {
        model: 'm',
        choices: [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop' }],
      })
    })
    const models = { customer: { provider: 'openai', model: 'm', base_url: `${url}/v1` } }
    const study = await studied(assistant(HAGGLES), { ...SHOP, models })
    const { cases } = await explored(study)
    expect(cases).toMatchObject([
      { id: 'grounded_when_customer', turns: ['Is it cheaper elsewhere?', 'Fetch the manager.'] },
    ])
    expect(briefs[1]).toMatchObject({
      goal: expect.stringContaining('price'),
      conversation: [{ customer: 'Hello.', assistant: 'You have 30 days.' }],
    })
    expect(violationsOf(await study.gate('explored.yml'))).toEqual(['grounded_when_customer:grounded'])
  })

  test('a model that refuses is no clean result, and a goal needs a model', async () => {
    const url = await listen((_, response) => sendJson(response, { error: { message: 'No key.' } }, 401))
    const study = await studied(assistant(''), {
      ...SHOP,
      models: { other: { provider: 'openai', model: 'm', base_url: `${url}/v1` } },
    })
    const { exitCode, text } = await explored(study, { model: 'other' })
    expect([exitCode, text]).toEqual([3, expect.stringContaining('The customers could not all be played.')])
    await expect(explored(study, { goals: ['Haggle.'] })).rejects.toThrow('there is none')
  })
})

test('it keeps to its budget, and when interrupted writes what it saw as unconfirmed', async () => {
  const app = assistant(`if (context.length === 0) return 'You have 45 days.'`)
  const { effort, ids } = await explored(await studied(app, SHOP), { budget: 30 })
  expect([ids, effort.stopped]).toEqual([['grounded_when_empty_retrieval'], 'runs'])
  expect(effort.runs).toBeLessThanOrEqual(30)
  const { cases } = await explored(await studied(app, SHOP, {}, cancellingAfter(9)))
  expect(cases).toMatchObject([{ metadata: { explored: { confirmed: false } } }])
})
