import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { personalDataFinder } from '../facts/personal-data.ts'
import { redactRun } from './redact-run.ts'
import { createRedactor } from './redactor.ts'
import { secretsIn } from './secrets.ts'
import { standIn } from './stand-in.ts'

describe('secrets', () => {
  test('are the values of variables with a telling name', () => {
    expect(secretsIn({ A_KEY: 'a', GH_TOKEN: 'b', db_password: 'c', X_SECRET: '', KEYBOARD: 'd' })).toEqual([
      'a',
      'b',
      'c',
    ])
  })

  test('are masked from eight characters up, however they are spelt', async () => {
    const secret = 'p@ss"word/+1'
    const { text } = await createRedactor({ secrets: [`${secret}\n`, 'short'] })
    const spellings = [secret, JSON.stringify(secret), encodeURIComponent(secret), btoa(secret), 'short']
    expect(spellings.map(text)).toEqual(['***', '"***"', '***', '***', 'short'])
  })

  test('one that holds another is masked whole', async () => {
    expect((await createRedactor({ secrets: ['abcdefgh', 'abcdefgh-and-more'] })).text('abcdefgh-and-more')).toBe('***')
  })

  test('a run keeps its names and our words, and loses the secret everywhere else', async () => {
    const redactor = await createRedactor({ secrets: ['transient', 'refund_case'] })
    const run = redactRun(
      {
        case_id: 'refund_case',
        run: 1,
        seed: 1,
        tool_calls: [{ name: 'f', arguments: { refund_case: ['transient'] } }],
        error: { kind: 'transient', message: 'a transient b' },
        outcomes: { refund_case: { status: 'fail', evidence: 'saw refund_case' } },
        metrics: { kind: 'transient' },
      },
      redactor,
    )
    expect(run).toMatchObject({
      case_id: 'refund_case',
      tool_calls: [{ name: 'f', arguments: { '***': ['***'] } }],
      error: { kind: 'transient', message: 'a *** b' },
      outcomes: { refund_case: { status: 'fail', evidence: 'saw ***' } },
      metrics: { kind: '***' },
    })
  })
})

describe('stand-ins', () => {
  const originals = ['4111 1111 1111 1111', 'DE89 3704 0044 0532 0130 00', 'ana@shop.example.org']

  test('replace personal data by values of the same kind, once', async () => {
    const kinds = ['card', 'iban', 'email'] as const
    const redactor = await createRedactor({ secrets: [], redact: { patterns: [], kinds: [...kinds] } })
    const text = `Card ${originals[0]}, account ${originals[1]}, mail ${originals[2]}.`
    const redacted = redactor.text(text)
    for (const original of originals) expect(redacted).not.toContain(original)
    expect((await personalDataFinder({ kinds: [...kinds] }))(redacted).map(({ kind }) => kind)).toEqual(kinds)
    expect(redactor.text(redacted)).toBe(redacted)
    expect(redactor.standIns(text).reduce((back, [original, made]) => back.replace(made, original), redacted)).toBe(
      text,
    )
  })

  test("keep the shape of a pattern's match, and tell long values apart", async () => {
    const { text } = await createRedactor({ secrets: [], redact: { patterns: ['(?<=CUS-)\\d+'], kinds: [] } })
    const [a, b, again, short] = text('CUS-1234567890 CUS-1234567891 CUS-1234567890 CUS-1842').split(' ')
    expect(a).toMatch(/^CUS-(?!1234567890)\d{10}$/)
    expect([a === b, a === again, short]).toEqual([false, true, 'CUS-0000'])
  })

  test('are their own stand-ins, for any text', () => {
    const settled = fc.property(fc.string({ unit: 'grapheme' }), (text) => {
      const once = standIn(text, 'pattern')
      expect(standIn(once, 'pattern')).toBe(once)
    })
    fc.assert(settled, { seed: 1 })
  })
})
