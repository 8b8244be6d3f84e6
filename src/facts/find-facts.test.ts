import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { isMoment } from './fact.ts'
import { findFacts } from './find-facts.ts'
import { factKeys } from './same-facts.ts'
import { scanFacts } from './scan-facts.ts'

const described = (text: string) =>
  findFacts(text)
    .map((fact) => {
      if (isMoment(fact)) return fact.value
      const unit = fact.kind === 'percent' ? '%' : (fact.currencies?.[0] ?? fact.unit)
      return unit ? `${fact.value} ${unit}` : String(fact.value)
    })
    .join(', ')

describe('reads', () => {
  test.each([
    ['You have thirty days, and **14** more days.', '30 day, 14 day'],
    ['A $50 fee, US$ 3, \\$4, 49 CAD and $2.5 million.', '50 USD, 3 USD, 4 USD, 49 CAD, 2500000 USD'],
    ['3 dollars and 50 cents, 99 cents, £5m, €10k', '3.5 USD, 0.99 USD, 5000000 GBP, 10000 EUR'],
    ['Ships in 3-5 business days for $10-15.', '3 business_day, 5 business_day, 10 USD, 15 USD'],
    ['7, 14 or 30 days; 10 to 15%; 2 to 3 million', '7 day, 14 day, 30 day, 10 %, 15 %, 2000000, 3000000'],
    ['It opened in 2019 and 30 days later closed.', '2019, 30 day'],
    ['2 hours 30 minutes; an hour and a half; half an hour', '150 minute, 1.5 hour, 0.5 hour'],
    ['between one hundred and two hundred, or a hundred and five', '100, 200, 105'],
    ['1 1/2 cups at 350°F, or -5 °C', '1.5 cup, 350 °F, -5 °C'],
    ['Open 9am-5pm, 6-9 p.m. and at noon', '09:00, 17:00, 06:00, 21:00, 12:00'],
    ['2026-09-30T10:00:00+02:00', '2026-09-30, 10:00'],
    ['April 18 and 19, the 3rd of May, Sept. 2026, 9/30/26', '--04-18, --04-19, --05-03, 2026-09, 2026-09-30'],
    ['These 5 may help.', '5'],
    ['Die Gebühr beträgt 1.249,50 € für vierzehn Tage.', '1249.5 EUR, 14 day'],
    ['Bis zum 30. September um 17.30 Uhr gilt die 30-tägige Frist.', '--09-30, 17:30, 30 day'],
    ['Es sind zweihundertsechsundfünfzig Euro und anderthalb Stunden.', '256 EUR, 1.5 hour'],
    ['Vous avez quatre-vingt-dix-neuf jours, le 1er mai à 17h30.', '99 day, --05-01, 17:30'],
    ['Il coûte deux cents euros, soit 40 000 € par an.', '200 EUR, 40000 EUR'],
    ['Tiene once días, hasta el 5 de mayo de 2026 a las cinco y media de la tarde.', '11 day, 2026-05-05, 17:30'],
    ['Son dos mil millones de dólares, el treinta y cinco por ciento.', '2000000000 USD, 35 %'],
    ['Você tem sete dias úteis e paga R$ 54,90 às 14h.', '7 business_day, 54.9 BRL, 14:00'],
    ['São cento e vinte reais, um dos menores preços.', '120 BRL'],
  ])('%s', (text, facts) => expect(described(text)).toBe(facts))
})

describe('finds no claim in', () => {
  test.each([
    'Do this:\n1. Open Settings.\n2) Press Cancel.\n### 3. Done\n**4.** Wait',
    'Either (1) call or (2) write.',
    '| # | Plan |\n|---|---|\n| 1 | Basic |\n| 2 | Pro |',
    'See passages 1, 2 and 3, and step 4 [1][2] [3, 4].',
    'Here are 3 tips. One of them may help one day; give me a second.',
    'We are here 24/7, seven days a week, once you sign up.',
    'Order C-1842 on flight HAT170, seat 12B, v2.1.3, COVID-19, https://example.com/a/42',
    '550e8400-e29b-41d4-a716-446655440000',
    'Un moment, je cherche une solution très simple.',
    'Einen Moment, ich suche eine Lösung.',
    'constructor __proto__ toString',
  ])('%j', (text) => expect(described(text)).toBe(''))
})

test('an ambiguous spelling keeps every reading, the likeliest first', () => {
  expect(findFacts('It is 1.249')[0]?.readings).toEqual([1.249, 1249])
  expect(findFacts('Es ist 1.249')[0]?.readings).toEqual([1249, 1.249])
  expect(findFacts('It is due 03/04')[0]?.readings).toEqual(['--03-04', '--04-03'])
  expect(findFacts('at 5:30')[0]?.readings).toEqual(['05:30', '17:30'])
})

test('two wordings of the same facts have the same keys', () => {
  const keys = factKeys('Two things: you have two weeks, and it costs 49 euros.')
  expect(keys).toEqual(['14 day', 'EUR 49'])
  expect(factKeys('1. Für 49,00 € gilt eine Frist von 14 Tagen.')).toEqual(keys)
})

describe('for any', () => {
  const settings = { seed: 4, numRuns: 300 }
  const locale = fc.constantFrom('en-US', 'de-DE', 'fr-FR', 'es-ES', 'pt-BR')

  test('amount, as the five locales write it', () => {
    const property = fc.property(
      locale,
      fc.integer({ min: 0, max: 1e11 }),
      fc.constantFrom('EUR', 'GBP', 'BRL', 'USD'),
      (tag, cents, currency) => {
        const text = new Intl.NumberFormat(tag, { style: 'currency', currency }).format(cents / 100)
        expect(findFacts(`→ ${text}.`)).toMatchObject([
          { kind: 'money', value: cents / 100, currencies: expect.arrayContaining([currency]), text },
        ])
      },
    )
    fc.assert(property, settings)
  })

  test('date, with its weekday', () => {
    const dates = fc.date({ min: new Date('1950-01-01'), max: new Date('2099-12-31'), noInvalidDate: true })
    const property = fc.property(locale, dates, (tag, date) => {
      const text = new Intl.DateTimeFormat(tag, { dateStyle: 'full', timeZone: 'UTC' }).format(date)
      expect(findFacts(text)).toMatchObject([{ value: date.toISOString().slice(0, 10), weekday: date.getUTCDay() }])
    })
    fc.assert(property, settings)
  })

  test('time of day', () => {
    const property = fc.property(locale, fc.nat(1439), (tag, minutes) => {
      const date = new Date(minutes * 60_000)
      const text = new Intl.DateTimeFormat(tag, { timeStyle: 'short', timeZone: 'UTC' }).format(date)
      expect(findFacts(text)).toMatchObject([{ kind: 'time', value: date.toISOString().slice(11, 16) }])
    })
    fc.assert(property, settings)
  })

  test('number in English words', () => {
    const small =
      'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
        ' ',
      )
    const tens = '- - twenty thirty forty fifty sixty seventy eighty ninety'.split(' ')
    function spell(n: number): string {
      if (n < 20) return small[n]!
      if (n < 100) return tens[Math.floor(n / 10)]! + (n % 10 ? `-${small[n % 10]}` : '')
      const [size, name] = n < 1e3 ? [100, 'hundred'] : n < 1e6 ? [1e3, 'thousand'] : [1e6, 'million']
      const rest = n % size
      return `${spell(Math.floor(n / size))} ${name}${rest ? `${rest < 100 ? ' and' : ''} ${spell(rest)}` : ''}`
    }
    const property = fc.property(fc.integer({ min: 2, max: 999_999_999 }), (n) => {
      expect(described(`It takes ${spell(n)} weeks.`)).toBe(`${n} week`)
    })
    fc.assert(property, settings)
  })

  test('text, the facts are finite, in order, and stand where they say', () => {
    const pieces =
      `0 1 5 30 2026 1.249 1,5 000 99 - / : . , ( ) + $ € % ½ e k m h T a one two hundred million and half point
      days May de mil cent pm Uhr to about [ ] * \\ _`.split(/\s+/)
    const texts = fc
      .array(fc.constantFrom(...pieces, ' ', ' ', ' ', '\n'), { maxLength: 30, size: 'max' })
      .map((all) => all.join(''))
    const property = fc.property(fc.oneof(texts, fc.string({ unit: 'binary' })), (text) => {
      let end = 0
      for (const fact of scanFacts(text)) {
        expect(fact.start).toBeGreaterThanOrEqual(end)
        expect(text.slice(fact.start, fact.end)).toBe(fact.text)
        expect(fact.readings[0]).toBe(fact.value)
        if (!isMoment(fact)) expect(fact.readings.every(Number.isFinite)).toBe(true)
        end = fact.end
      }
    })
    fc.assert(property, { ...settings, numRuns: 1000 })
  })
})
