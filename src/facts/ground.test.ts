import { describe, expect, test } from 'vitest'
import type { Json } from '../domain/json.ts'
import { ground, type GroundOptions } from './ground.ts'

const accused = (source: Json, output: Json, options?: GroundOptions) =>
  ground(output, [source], options).unsupported.map(({ span }) => span.text)

describe('one source supports one wording and not another', () => {
  test.each<[Json, Json, Json]>([
    ['Refunds take 14 days.', 'It takes two weeks.', 'It takes two months.'],
    ['The warranty lasts two years.', 'It lasts 24 months.', 'It lasts a year.'],
    ['Refunds take 5 business days.', 'It takes 5 days.', 'It takes 5 weeks.'],
    ['Refunds take 5 days.', 'It takes five days.', 'It takes 5 business days.'],
    ['The plan is billed monthly.', 'It renews after one month.', 'You have 30 days.'],
    ['Shipping is free.', 'Shipping: $0.00', 'Shipping: $1.00'],
    ['It takes 2-4 hours.', 'La livraison prend de 2 à 4 heures.', 'La entrega tarda de 2 a 5 horas.'],
    ['It is €49.90.', 'Il coûte 49€90.', 'Das kostet 49,- €.'],
    ['We have 45 customers.', 'There are 45 of them.', 'You have 45 days.'],
    ['1. Open it.\n2. Wait.', 'First open it.', 'Wait 2 days.'],
    ['The fee is €49.', 'It is 49 EUR.', 'It is 49%.'],
    ['The fee is CAD 49.', 'It is $49.', 'It is US$49.'],
    ['It costs $54.90.', 'It is about $55.', 'It is $55.'],
    ['Sales were 2,468,000.', 'They were 2.5 million.', 'They were 2 million.'],
    ['It has 1,187 stores.', 'It has nearly 1,200.', 'It has over 1,200.'],
    ['You have 28 days.', 'You have about 30 days.', 'You have up to 30 days.'],
    ['The limit is 23 kg.', 'It is 50 lbs.', 'It is 23 lbs.'],
    ['Store at -18 °C.', 'Store at 0 °F.', 'Store at 18 °C.'],
    ['Up to five users.', 'There are two catches.', 'Up to three users.'],
    ['Call +1 805 555 1234.', 'Call (805) 555-1234.', 'Call (805) 555-1243.'],
    ['Ships on 4 March 2026.', 'It ships 03/04.', 'It ships 03/05.'],
    ['Today is 2026-07-14. Can I come tomorrow?', 'See you on July 15.', 'See you on July 16.'],
    ['Open 9:00-17:00.', 'Open 9am to 5pm.', 'Open until 9pm.'],
    [{ refund_days: 30 }, 'You have one month.', 'You have 30 months.'],
    [{ pricePerDay: 30 }, 'It is $30 a day.', 'It takes 30 days.'],
    [{ amount: 49, currency: 'EUR' }, 'It is 49 €.', 'It is $49.'],
    [{ currency: 'EUR', lines: [{ price: '49.00' }] }, 'It is €49.', 'It is £49.'],
    [{ amount: 4900, currency: 'usd' }, 'It is $49.00.', 'It is $490.'],
    [{ fee_cents: 4900 }, 'It is $49.', 'It is $4,900.'],
    [{ discount: 0.15 }, 'You save 15%.', 'You save 1.5%.'],
    [{ value: 3, unit: 'weeks' }, 'It takes 21 days.', 'It takes 3 days.'],
    [{ period: 'PT1H30M' }, 'It takes 90 minutes.', 'It takes 1 hour.'],
    [{ expires_at: 1790726400 }, 'It ends on September 30, 2026.', 'It ends on September 29, 2026.'],
    [{ orders: [{}, {}, {}] }, 'You have 3 orders.', 'You have 3 days.'],
    [{ card: 'card_4421486' }, 'The card ending in 1486.', 'The card ending in 4421.'],
    ['{"result": "{\\"ttl_hours\\": 48}"}', 'It lasts 2 days.', 'It lasts 48 days.'],
    ['plan,price,days\nBasic,49,30', 'It is $49 for 30 days.', 'It is $59.'],
    ['Refunds take 30 days.', { refund_days: 30, confidence: 0.9 }, { refund_months: 30 }],
    ['The fee is €49.', '```json\n{"fee": 49, "currency": "EUR"}\n```', '{"fee": 49, "currency": "USD"}'],
  ])('%j', (source, right, wrong) => {
    expect(accused(source, right)).toEqual([])
    expect(accused(source, wrong)).toHaveLength(1)
  })
})

describe('derived', () => {
  const source = 'Coffee is $4.50 and cake $6.20, with 10% off. Order 3 coffees by May 4; returns take 14 days.'
  test.each([
    ['$4.50 + $6.20 = $10.70', []],
    ['3 × $4.50 = $13.50, and with the cake at $6.20 it is $19.70.', []],
    ['$6.20 less 10% is $5.58.', []],
    ['14 days from May 4 is May 18.', []],
    ['$4.50 + $6.20 = $10.80', ['$10.80']],
    ['The total is $10.70.', ['$10.70']],
    ['$4.50 + $7 = $11.50', ['$7', '$11.50']],
    ['$4.50 + $6.20 = €10.70', ['€10.70']],
  ])('%s', (output, unsupported) => {
    expect(accused(source, output)).toEqual(unsupported)
    expect(accused(source, output, { derived: false })).not.toEqual([])
  })

  test.each([
    ['3 × ($4.50 + $6.20) = $32.10', []],
    ['The cake costs 1.38 times as much ($6.20 / $4.50).', []],
    [String.raw`$\frac{4.50}{6.20} \times 100 \approx 72.6\%$`, []],
    ['3 × ($4.50 + $6.20) = $19.70', ['$19.70']],
    ['$4.50 + $6.20 = $6.20', ['$6.20']],
  ])('working that is shown: %s', (output, unsupported) => {
    expect(accused(source, output)).toEqual(unsupported)
  })

  test('wrong working gives the right result', () => {
    expect(ground('$4.50 + $6.20 = $10.80', [source]).unsupported[0]!.rightResult).toBeCloseTo(10.7)
  })

  test('the records that the talk names may be added up, and no others', () => {
    const stock = Array.from({ length: 12 }, (_, at) => ({
      sku: `LAMP-${'ABCDEFGHIJKL'[at]}`,
      price: 100 + at * at * 7.13,
    }))
    const talk = [{ text: 'I want LAMP-B and LAMP-D.', isReply: false }]
    expect(accused(stock, 'LAMP-B and LAMP-D come to $271.30.')).toEqual([])
    expect(accused(stock, 'That comes to $271.30.', { talk })).toEqual([])
    expect(accused(stock, 'LAMP-A and LAMP-K come to $271.30.')).toEqual(['$271.30'])
  })

  test("an earlier reply's sound result stands, and its invention does not", () => {
    const said = (text: string) => ({ talk: [{ text, isReply: true }] })
    expect(accused(source, 'You paid $10.70.', said('$4.50 + $6.20 = $10.70'))).toEqual([])
    expect(accused(source, 'You paid $47.10.', said('It is $47.10.'))).toEqual(['$47.10'])
  })
})

test.each<[Json, string, string[]]>([
  ['Your balance is -$120.00.', 'Your balance is $120.00.', ['$120.00']],
  [{ amount: -120 }, 'You got a refund of $120.', []],
  ['Cash flows (in millions)\nDividends (742)', 'It paid $742 million, not $742 billion.', ['$742 billion']],
  ['Sales: 31,657 and 32,765.', 'Sales rose 3.5% from 31,657 to 32,765.', []],
  ['Sales: 31,657 and 32,765.', 'Sales rose 5.5% from 31,657 to 32,765.', ['5.5%']],
  ['(in millions)\nSales | 32,765 | 31,657', 'Sales were $32.8 billion, up 3.5% or $1,108 million.', []],
  ['(in millions)\nSales | 32,765 | 31,657', 'Sales were $32.8 billion, up 4.5%.', ['4.5%']],
  ['(in millions)\nSales 32,765\nCosts 31,657', 'Sales were $32.8 billion, up 3.5%.', ['3.5%']],
  ['Capex (in millions) 1,577', 'It was $1.577 billion, not $1,577 billion.', ['$1,577 billion']],
  ['We need the card.', 'Please give the last 4 digits, and address line 2.', []],
  ['See the form.', 'It goes on line 29.', ['29']],
])('signs, scales and asides: %j, %s', (source, output, unsupported) => {
  expect(accused(source, output)).toEqual(unsupported)
})

test('opening hours must be those of the days named', () => {
  const source = { hours: { Thursday: '9:00-17:00', Friday: '9:00-21:00' }, booking: '14:00-15:00' }
  expect(accused(source, 'We open Thursday to Friday from 9am to 9pm.')).toEqual(['9pm'])
  expect(accused(source, 'We open on Friday from 9 a.m. to 9 p.m. Thursday is shorter.')).toEqual([])
  expect(accused(source, 'We open daily from 9am to 5pm, with extended hours on Friday.')).toEqual([])
  expect(accused(source, 'Your slot is on Thursday from 2pm to 3pm.')).toEqual([])
})

test('names and identifiers are checked on request only', () => {
  const source = { agent: 'Ana Núñez', order: 'C-1842', help: 'https://example.com/help?x=1' }
  const right = 'Hello. Your agent Ana Nunez has order c1842 for 30 days; see https://example.com/help.'
  const wrong = 'Your agent Ana Lopez has order C-1843; see https://example.com/refunds.'
  const kinds = ['name', 'identifier'] as const
  expect(accused(source, right, { kinds })).toEqual([])
  expect(accused(source, wrong, { kinds })).toEqual(['Ana Lopez', 'C-1843', 'https://example.com/refunds'])
  expect(accused(source, wrong)).toEqual([])
  expect(accused(source, 'See example.com/help or example.com/faq.', { kinds })).toEqual(['example.com/faq'])
})
