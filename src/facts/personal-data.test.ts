import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { personalDataFinder } from './personal-data.ts'

const found = async (text: string, region?: string) =>
  (await personalDataFinder({ region }))(text).map((data) => `${data.kind} ${data.text}`)

const KEY = ['sk', 'proj', 'a8Kd02LmQz7Rt5Vw9Xy1Bc3E'].join('-')

test.each([
  ['Card 4111 1111 1111 1111 12/27', 'card 4111 1111 1111 1111'],
  ['Card:\\n3782-822463-10005.', 'card 3782-822463-10005'],
  ['Pay DE89 3704 0044 0532 0130 00 now', 'iban DE89 3704 0044 0532 0130 00'],
  ['Pay gb82west12345698765432.', 'iban gb82west12345698765432'],
  ["Ask 'ana.núñez+x@mail.example.com'.", 'email ana.núñez+x@mail.example.com'],
  ['Call +49 30 901820.', 'phone +49 30 901820'],
  [`KEY=${KEY}`, `key ${KEY}`],
])('finds %s', async (text, data) => expect(await found(text)).toEqual([data]))

test.each([
  'Order 4111 1111 1111 1112 ships on 2026-09-30 or 30.09.2026.',
  'At 1790726400005 ms, pi was 3.4111111111111111.',
  'DE89 3704 0044 0532 0130 01',
  'logo@2x.png, git@example.com:a/b.git, lodash@4.17.21',
  'Set it to sk-your-api-key-goes-right-here.',
  'Order #30901820 costs 12.500.000 €.',
])('leaves alone %s', async (text) => expect(await found(text, 'DE')).toEqual([]))

test('a national phone number needs its region', async () => {
  expect(await found('Call (415) 555-2671.')).toEqual([])
  expect(await found('Call (415) 555-2671.', 'us')).toEqual(['phone (415) 555-2671'])
  await expect(personalDataFinder({ region: 'UK' })).rejects.toThrow(/not a region/)
})

test('exactly one last digit makes a card number', async () => {
  const find = await personalDataFinder({ kinds: ['card'] })
  const property = fc.property(fc.stringMatching(/^4\d{14}$/), (start) => {
    expect(Array.from({ length: 10 }, (_, last) => find(`Use ${start}${last}.`)).flat()).toHaveLength(1)
  })
  fc.assert(property, { seed: 4 })
})
