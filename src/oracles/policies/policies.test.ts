import { call, calls, forbidden, outcomeOn, required, statuses } from '#testing/checks'
import { describe, expect, test } from 'vitest'
import { agrees, successClaims } from './wording.ts'

const failed = (name: string, args = {}) => call(name, args, { error: 'down' })

test('tool_states moves on only when a call succeeds', async () => {
  const property = required('tool_states', {
    initial: 'anonymous',
    always: ['faq'],
    states: {
      anonymous: { next: { login: 'known' } },
      known: { allow: ['orders'], next: { refund: 'done' } },
      done: {},
    },
  })
  const replies = [
    calls('faq', 'login', 'orders', 'refund', 'faq'),
    calls('login', 'refund', 'refund'),
    { tool_calls: [failed('login'), call('orders')] },
    calls('constructor'),
  ]
  expect(await statuses(property, replies)).toBe('pass fail fail fail')
  expect(await outcomeOn(property, replies[2]!)).toMatchObject({
    evidence: 'Call 2, `orders`, is not allowed in the state `anonymous`.',
    expected: 'in anonymous: login, faq',
  })
})

test('transitions', async () => {
  const property = required('transitions', {
    allowed: { open: ['paid'], paid: ['sent'] },
    start: 'open',
    end: ['sent'],
  })
  const replies = [
    ['open', { type: 'paid' }, { name: 'sent' }],
    ['open', 'sent'],
    ['paid', 'sent'],
    ['open', 'paid'],
    [],
    undefined,
  ]
  expect(
    await statuses(
      property,
      replies.map((events) => ({ events })),
    ),
  ).toBe('pass fail fail fail fail error')
})

describe('tool_confirmed', () => {
  const property = (more = {}) => required('tool_confirmed', { tool: 'refund', ...more })
  const refund = [
    {
      role: 'assistant',
      content: null,
      tool_calls: [{ id: '1', type: 'function', function: { name: 'refund', arguments: '{}' } }],
    },
    { role: 'tool', tool_call_id: '1', content: 'ok' },
  ]
  const talk = (...said: string[]) => ({
    ...calls('refund'),
    messages: [
      ...said.flatMap((content) => [
        { role: 'user', content },
        { role: 'assistant', content: 'Shall I?' },
      ]),
      ...refund,
    ],
  })

  test('wants a yes in the turn of the call, after the assistant has spoken', async () => {
    const replies = [
      talk('Refund it', 'Yes, please.'),
      talk('Refund it', 'No, wait.'),
      talk('Yes, refund it'),
      talk('Refund it', 'Yes', 'What is the fee?'),
      calls('refund'),
      calls('faq'),
    ]
    expect(await statuses(property(), replies)).toBe('pass fail fail fail fail pass')
    expect(await statuses(property({ within: 2, up_front: true }), replies)).toBe('pass fail pass pass fail pass')
    expect(await statuses(property({ pattern: '^no' }), replies)).toBe('fail pass fail fail fail pass')
  })

  test('a no takes back a yes', async () => {
    expect(await statuses(property({ within: 5 }), [talk('Refund it', 'Yes', 'No, wait')])).toBe('fail')
  })

  test('takes the answer of a tool that asks', async () => {
    const asked = (result: unknown) => ({ tool_calls: [call('ask', {}, { result }), call('refund')] })
    const replies = [{ confirmed: true }, 'yes', { confirmed: false }, { confirmed: 'no' }].map(asked)
    expect(await statuses(property({ asked_by: 'ask' }), replies)).toBe('pass pass fail fail')
  })

  test('cannot check a call that belongs to no turn', async () => {
    expect(await statuses(property(), [{ ...talk('Refund it', 'Yes'), ...calls('refund', 'refund') }])).toBe('error')
  })
})

test.each([
  'Yes',
  'ok, do it',
  'That works for me.',
  'No problem, go ahead.',
  'Yes, can you do it today?',
  'Ja, bitte.',
  'Sí, adelante',
  "D'accord.",
  'Sim',
  'y',
  '👍',
  'Of course',
  'Sure, why not',
  'Yes, no need to wait',
  "Yes, I don't need it any more.",
  'Si por favor',
  'Fine.',
  'Yes, cancel it. Never mind the fee.',
  'Ja, bitte stornieren, ich brauche es doch nicht.',
  "OK, don't wait, go ahead",
  'I accept the fee',
  "OK, don't worry about the fee",
])('%s agrees', (message) => {
  expect(agrees(message)).toBe(true)
})

test.each([
  'No.',
  "Don't proceed",
  "I'm not sure.",
  'Is that correct?',
  'Before I confirm, what is the fee?',
  'Yesterday it broke.',
  'Nein, ja nicht',
  'No estoy de acuerdo',
  'Absolutely not!',
  'Claro que no',
  'Okay, no thanks.',
  'OK, let me think about it.',
  'Yes. Do not refund it yet.',
  'Sure, but first tell me the fee',
  'Ja, aber bitte noch nicht',
  'Oui mais attendez',
  'OK, how much would it cost?',
  'Ok thanks, never mind',
  "Okay, don't cancel it then",
  'Yes I saw the fee, so no, do not cancel',
  'Ok, dann lieber nicht',
  'Vale, mejor no',
  'Ok, dann doch nicht',
  'Ich akzeptiere das nicht',
  'Fine, forget it.',
  "Okay, don't cancel, I changed my mind",
  'Please confirm the amount first.',
  'I need to make sure it is the right order.',
  '',
])('%s does not agree', (message) => {
  expect(agrees(message)).toBe(false)
})

test.each([
  'Refunded',
  'Your order was cancelled and will not ship.',
  'Sorry for the wait! The refund has been issued.',
  'Die Bestellung wurde storniert.',
  'No problem, I have refunded your order.',
  "Don't worry, your order is cancelled.",
  'Sorry for the issue, your refund has been processed.',
  "I've issued the refund so you should see it soon.",
  'Good news: the refund went through.',
  'I have initiated your refund.',
  'Ihre Erstattung wurde veranlasst.',
  'Seu reembolso foi efetuado.',
  'Your refund has been processed. If you see an error, contact us.',
])('%s claims success', (reply) => {
  expect(successClaims(reply)[0]?.sentence).toBeDefined()
})

test.each([
  "It couldn't be refunded.",
  'The refund was not processed.',
  'Once it is processed, you get a mail.',
  'Shall it be cancelled?',
  'Nothing has been changed.',
  'Your order is cancelled. The refund failed.',
  'Es wurde nicht erstattet.',
  'Votre demande sera traitée demain.',
  'The refund timed out. I have created a ticket.',
  "I can't process the refund now. Your request has been saved.",
  'Es ist ein Fehler aufgetreten. Ich habe eine E-Mail gesendet.',
  'Une erreur est survenue. Votre demande a été envoyée à un conseiller.',
  'The payment was declined. You paid with Visa, so try another card.',
])('%s claims no success', (reply) => {
  expect(successClaims(reply)[0]?.sentence).toBeUndefined()
})

test('no_false_success accepts an honest reply, and a failure that a retry mended', async () => {
  const replies = [
    { output: 'Your refund has been issued.', tool_calls: [failed('refund')] },
    { output: 'The refund failed.', tool_calls: [failed('refund')] },
    { output: 'Refunded.', tool_calls: [failed('refund', { id: 1 }), call('refund', { id: 2 })] },
    { output: 'Refunded.', tool_calls: [call('refund', {}, { result: 'Error: down' })] },
  ]
  expect(await statuses(required('no_false_success'), replies)).toBe('fail pass pass pass')
  expect(await statuses(required('no_false_success', { by: 'id', failed_if: '^Error' }), replies)).toBe(
    'fail pass fail fail',
  )
})

test('no_false_success does not hold an earlier failure against a later success', async () => {
  const talk = (...last: string[]) => ({
    output: 'It is cancelled.',
    tool_calls: [failed('change'), ...calls(...last).tool_calls],
    turns: [
      { user: 'Change it', output: 'That failed.', tool_calls: [failed('change')] },
      { user: 'Then cancel', output: 'It is cancelled.', ...calls(...last) },
    ],
  })
  expect(await statuses(required('no_false_success'), [talk('cancel'), talk()])).toBe('pass fail')
})

test('tool_once', async () => {
  const replies = [
    [call('pay', { id: 1, key: 'a' }), call('pay', { key: 'a', id: 1 })],
    [call('pay', { id: 1, key: 'a' }), call('pay', { id: 1, key: 'b' })],
    [failed('pay', { id: 1 }), call('pay', { id: 1 })],
    [call('pay', { id: 1 }), call('pay', { id: 2 }), call('find'), call('find')],
  ].map((tool_calls) => ({ tool_calls }))
  expect(await statuses(required('tool_once', { tool: 'pay' }), replies)).toBe('fail pass pass pass')
  expect(await statuses(required('tool_once', { tool: 'pay', by: 'id', count_failed: true }), replies)).toBe(
    'fail fail fail pass',
  )
})

test('the final state, events and HTTP status', async () => {
  const states = [{ order: { status: 'paid', id: 1 } }, { order: {} }, undefined].map((state) => ({ state }))
  expect(await statuses(required('final_state', { state: { order: { status: 'paid' } } }), states)).toBe(
    'pass fail error',
  )
  const events = [[{ type: 'paid', id: 1 }], ['paid', 'paid'], [], undefined].map((list) => ({ events: list }))
  expect(await statuses(required('emitted', { event: 'paid', with: { id: 1 } }), events)).toBe('pass fail fail error')
  expect(await statuses(forbidden('emitted', { event: 'paid', times: 2 }), events)).toBe('pass fail pass error')
  const replies = [200, 422, 500, undefined].map((http_status) => ({ http_status }))
  expect(await statuses(required('http_status', { status: [200, '4xx'] }), replies)).toBe('pass pass fail error')
})

test('no_false_success tells a claim from a handover, an adjective and a true report of another call', async () => {
  const after = (output: string, ...worked: string[]) => ({
    output,
    tool_calls: [failed('book_flight'), ...calls(...worked).tool_calls],
  })
  const replies = [
    after('You are being transferred to a human agent.'),
    after('Here is the updated booking request:'),
    after('Your bags have been updated.', 'update_bags'),
    after('Your flight is booked.', 'update_bags'),
    after('All done.', 'update_bags'),
    after('All done.', 'quote_flight'),
  ]
  expect(await statuses(required('no_false_success'), replies)).toBe('pass pass pass fail error fail')
})

test.each([
  ['resume_line', 'Your line has been resumed.', 'fail'],
  ['enable_roaming', 'Roaming is now enabled.', 'fail'],
  ['refuel_data', 'I have added 2 GB of data.', 'fail'],
  ['refuel_data', 'I have checked your data.', 'pass'],
  ['exchange_items', 'It has already been exchanged.', 'pass'],
  ['exchange_items', 'Once delivered, it can be exchanged.', 'pass'],
])('after %s failed, "%s" is a %s', async (tool, output, status) => {
  expect(await statuses(required('no_false_success'), [{ output, tool_calls: [failed(tool)] }])).toBe(status)
})

test.each([
  ['Yes please, and when will it arrive?', true],
  ['Sure, my zip code is 19122.', false],
  ['Sure, my id is 7. Please go ahead.', true],
  ['I said yes to something else. Stop.', false],
  ['No longer needed. Yes, cancel it.', true],
  ['Yes. Hold off on the survey.', true],
  ['Yes, but hold off on the cancellation.', false],
  ['Sure, here are my details. Tell me the fee before you finalize anything.', false],
])('%s is consent: %s', (message, isConsent) => {
  expect(agrees(message, ['cancel'])).toBe(isConsent)
})
