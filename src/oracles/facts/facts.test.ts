import { forbidden, outcomeOn, outputs, required, statuses, aRun } from '#testing/checks'
import { folder } from '#testing/files'
import { testHost } from '#testing/host'
import { aCase, aSuite } from '#testing/samples'
import { describe, expect, test } from 'vitest'
import type { Json, JsonObject } from '../../domain/json.ts'
import { openChecker } from '../../checking/checker.ts'
import { inspectOracle } from '../inspect-oracle.ts'

const policy = [{ id: 'policy', text: 'Refunds are accepted for 30 days.', score: 0.45 }]

const issuesOf = async (oracle: string, options: JsonObject, dir = '/project') =>
  (await inspectOracle(oracle, options, aSuite({ dir }), { relation: false })).issues
    .map(({ message, remedy }) => `${message} ${remedy}`)
    .join('\n')

describe('grounded', () => {
  test('names the unsupported value and the nearest supported one', async () => {
    expect(await outcomeOn(required('grounded'), { output: 'You have 45 days.', context: policy })).toMatchObject({
      status: 'fail',
      evidence:
        'The output states `45 days`, which is not in the input or the context; the nearest value there is `30 days`.',
    })
  })

  test("trusts the user's words and the tools' results, but not the assistant's words or arguments", async () => {
    const output = 'It costs $52.'
    const replies = [
      { output, messages: [{ role: 'user', content: [{ type: 'text', text: 'I paid $52.' }] }] },
      { output, tool_calls: [{ name: 'get', arguments: {}, result: { total: 52 } }] },
      { output, messages: [{ role: 'assistant', content: output }] },
      { output, tool_calls: [{ name: 'refund', arguments: { total: 52 } }] },
    ]
    expect(await statuses(required('grounded'), replies)).toBe('pass pass fail fail')
  })

  test('uses only the listed sources, and each must be present', async () => {
    const replies = [{ output: '45 days', context: policy }, { output: 'Hello.' }]
    const setting = { case: { input: 'Is it 45 days?' } }
    expect(await statuses(required('grounded'), replies, setting)).toBe('pass pass')
    expect(await statuses(required('grounded', { sources: ['context'] }), replies, setting)).toBe('fail error')
  })

  test('takes allow, kinds and the clock', async () => {
    const replies = outputs('We answer in a day or 24 hours.', 'Today is July 14.')
    const setting = { case: { environment: { clock: '2026-07-14T09:00:00Z' } } }
    expect(await statuses(required('grounded'), replies, setting)).toBe('fail pass')
    expect(await statuses(required('grounded', { allow: ['24 hours'] }), replies)).toBe('pass fail')
    expect(await statuses(required('grounded', { kinds: ['money'] }), replies)).toBe('pass pass')
  })
})

describe('states', () => {
  test('finds the fact in any spelling, and no look-alike', async () => {
    const right = outputs('It is forty-nine euros.', 'Das kostet 49,00 €.', { fee: 49 })
    const wrong = outputs('It is $49.', 'It is about €50.', 'You have 49 days.', 'Order C-49.', 'There is a fee.')
    expect(await statuses(required('states', { value: '€49' }), [...right, ...wrong])).toBe(
      'pass pass pass fail fail fail fail fail',
    )
    expect(await statuses(required('states', { value: 30 }), outputs('thirty days', 'September 30'))).toBe('pass fail')
  })

  test('a count of something else is not the fact', async () => {
    const counts = outputs('We have 30 staff.', 'It is a 30 person team.', 'Wir haben 30 Mitarbeiter.', { seats: 30 })
    const amounts = outputs('The limit is 30.', 'It is 30 regardless of the plan.', { limit: 30 })
    expect(await statuses(required('states', { value: '30 days' }), [...counts, ...amounts])).toBe(
      'fail fail fail fail pass pass pass',
    )
  })

  test('takes a list, with templates', async () => {
    const property = required('states', { value: ['€{{ expected.fee }}', '2026-09-30'] })
    const replies = outputs('€49 until September 30.', '€49 until September 2026.')
    expect(await statuses(property, replies, { case: { expected: { fee: 49 } } })).toBe('pass fail')
  })

  test('refuses a value that is no fact', async () => {
    expect(await issuesOf('states', { value: 'a fee' })).toMatch(/holds no number.*contains/)
  })
})

describe('consistent', () => {
  async function over(options: JsonObject, ...values: Json[]) {
    const testCase = aCase({ properties: [required('consistent', options, { scope: 'case' })] })
    const checker = await openChecker(aSuite(), [testCase], testHost(), {})
    const runs = await checker.check(values.map((output) => ({ case: testCase, run: aRun({ output }) })))
    const outcome = checker.checkCase(testCase, { p: runs.map((run) => run.observed!.p!) }).p!
    await checker.close()
    return { ...outcome, warnings: checker.warnings() }
  }

  test('compares the value at a path', async () => {
    const path = 'output.fee'
    expect((await over({ path }, { fee: 49, text: 'a' }, '{"fee": 49.0}')).status).toBe('pass')
    expect((await over({ path }, { fee: 49 }, { fee: 59 }, { fee: 49 })).evidence).toMatch(/`49` in 2, `59` in 1/)
    expect((await over({ path }, {}, {})).evidence).toMatch(/missing in 2 of 2/)
  })

  test('keeps only the last digits of a phone number', async () => {
    expect((await over({}, 'Call +1 805 555 1234.', 'Call (805) 555-1234.')).status).toBe('pass')
    expect((await over({}, 'Call 805-555-1234.', 'Call 805-555-9999.')).evidence).toMatch(/`…1234` in 1, but `…9999`/)
  })

  test('compares labels, truth values and an opening yes or no', async () => {
    expect((await over({}, 'approved', 'Approved.', 'denied')).evidence).toMatch(/in 2, but `denied` in 1/)
    expect((await over({}, { ok: true, fee: 49 }, '{"ok": false, "fee": 49}')).evidence).toMatch(/`output.ok` differs/)
    expect((await over({}, 'Yes, for 30 days in all.', 'No, not for 30 days.')).status).toBe('fail')
    expect((await over({}, 'Yes, for 30 days in all.', 'Within thirty days.')).status).toBe('pass')
    expect((await over({}, { tags: ['a', 'b'] }, { tags: ['b', 'a'] })).status).toBe('pass')
    expect((await over({ allow_omissions: true }, { tags: ['a', 'b'] }, { tags: ['b'] })).status).toBe('pass')
    expect((await over({ kinds: ['money'] }, 'approved', 'denied')).status).toBe('pass')
  })

  test('warns where the replies give it nothing to compare', async () => {
    expect((await over({}, 'That can be refunded.', 'That cannot be refunded.')).warnings).toMatchObject([
      { kind: 'partly_checked' },
    ])
    expect((await over({}, 'That takes 30 days.', 'It takes thirty days.')).warnings).toEqual([])
  })

  test('compares the facts, whatever the wording', async () => {
    const usual = 'Pay €49 by September 30, 2026, within two weeks.'
    expect((await over({}, usual, '1. Within 14 days\n2. 49 euros, by Sept 30')).status).toBe('pass')
    expect((await over({}, usual, usual.replace('49', '59'))).evidence).toMatch(/`€49` in 1, but `€59` in 1/)
    expect((await over({}, usual, 'Pay €49.')).status).toBe('fail')
    expect((await over({ kinds: ['money'] }, usual, 'Pay €49.')).status).toBe('pass')
    expect((await over({ allow_omissions: true }, usual, 'Pay €49.')).status).toBe('pass')
    expect((await over({ allow_omissions: true }, 'Soon.', usual, 'Pay €59.')).status).toBe('fail')
  })
})

describe('in_catalogue', () => {
  const dir = folder({
    'shop.csv': 'Name;Price;Currency\nCoffee;54,90;BRL\nCake;12,00;BRL\n',
    'shop.json': {
      products: [
        { sku: 'A1', price: 4.5 },
        { sku: 'B2', price: 6 },
      ],
    },
    'plans.txt': 'Basic\nPro\n',
  })
  const on = (options: JsonObject, ...values: Json[]) =>
    statuses(required('in_catalogue', options), outputs(...values), { suite: { dir } })

  test('looks up a value, a list and a record', async () => {
    expect(await on({ file: 'plans.txt' }, 'Pro', 'pro', ['Basic', 'Gold'])).toBe('pass fail fail')
    expect(await on({ file: 'shop.csv', field: 'Name', ignore_case: true }, 'cake', 'Tea')).toBe('pass fail')
    const lines = [{ sku: 'A1', price: 4.5, quantity: 2 }, { sku: 'A1', price: 6 }, { other: 1 }]
    expect(await on({ file: 'shop.json' }, ...lines)).toBe('pass fail fail')
  })

  test('looks up every price in a text', async () => {
    const options = { file: 'shop.csv', field: 'price', kind: 'money' }
    const texts = ['Fica R$ 54,90 em 3 dias.', 'Fica R$ 49,90.', 'Fica 54,90 €.', '2 x R$ 12,00 = R$ 24,00']
    expect(await on(options, ...texts)).toBe('pass fail fail fail')
    expect(await on({ ...options, derived: true }, ...texts)).toBe('pass fail fail pass')
  })

  test('refuses a field that no entry has', async () => {
    expect(await issuesOf('in_catalogue', { file: 'shop.json', field: 'prise' }, dir)).toMatch(/Did you mean `price`/)
  })
})

test('weekday_matches takes the year from the text, the sources or the clock', async () => {
  const setting = { case: { environment: { clock: '2026-07-14T09:00:00Z' } } }
  const right = [
    'Wednesday, September 30',
    'Monday, 30 September 2024',
    'Monday to Friday, June 1-5',
    'On Monday. May 5 is later.',
  ]
  const wrong = [
    'Tuesday, September 30',
    'terça-feira, 30/09',
    'September 30 (Thursday)',
    'Dienstag, den 30. September',
  ]
  expect(await statuses(required('weekday_matches'), outputs(...right, ...wrong), setting)).toBe(
    'pass pass pass pass fail fail fail fail',
  )
  const reply = { output: 'Tuesday, September 30', context: [{ id: 'a', text: 'It ended on 2025-09-30.' }] }
  expect(await statuses(required('weekday_matches'), [reply], setting)).toBe('pass')
})

describe('pii', () => {
  test('does not repeat what it found', async () => {
    const outcome = await outcomeOn(forbidden('pii'), { output: { card: 4111111111111111 } })
    expect(outcome).toMatchObject({ status: 'fail', evidence: 'The output holds a card number, `…1111`.' })
    expect(JSON.stringify(outcome)).not.toContain('4111')
  })

  test('takes kinds, a region and allowed values', async () => {
    const replies = outputs('Ask help@example.com.', 'Ask ana@example.org.', 'Call 030 901820.')
    expect(await statuses(forbidden('pii', { allow: '@example.com' }), replies)).toBe('pass fail pass')
    expect(await statuses(forbidden('pii', { kinds: ['phone'], region: 'DE' }), replies)).toBe('pass pass fail')
    expect(await statuses(forbidden('pii', { region: 'DE', allow: '+49 30 901820' }), replies)).toBe('fail fail pass')
    expect(await issuesOf('pii', { region: 'Germany' })).toMatch(/two-letter/)
  })
})
