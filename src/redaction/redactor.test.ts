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

  test.each([
    ['Python JSON', String.raw`pa55 \u00e9/&'\"\\<end`],
    ['Go JSON', String.raw`pa55 é/\u0026'\"\\\u003cend`],
    ['PHP JSON inside JSON', String.raw`pa55 \\u00e9\\\/&'\\\"\\\\<end`],
    ['a Python literal of bytes', String.raw`pa55 \xc3\xa9/&\'"\\<end`],
    ['a path', 'pa55%20%C3%A9/%26%27%22%5C%3Cend'],
    ['a form', 'pa55+%c3%a9%2f%26%27%22%5c%3cend'],
    ['HTML', 'pa55 &#233;/&amp;&#x27;&quot;\\&lt;end'],
  ])('are masked as %s spells them', async (_, spelt) => {
    const { text } = await createRedactor({ secrets: [`pa55 é/&'"\\<end`] })
    expect(text(`(${spelt})`)).toBe('(***)')
  })

  test.each(['al:', 'bob:', 'jane:'])('are masked in the Base64 of a longer text, after %s', async (user) => {
    const secret = 'k3y>>>???~~~secret'
    const { text } = await createRedactor({ secrets: [secret] })
    for (const encoding of ['base64', 'base64url'] as const) {
      expect(text(Buffer.from(`${user}${secret}!`).toString(encoding))).toMatch(/^\w{4,7}\*{3}[\w=]{1,5}$/)
    }
  })

  test.each([
    ['Bearer t0ken-alone', 'Bad token t0ken-alone', 'Bad token ***'],
    ['https://shop.test/v1?api-version=2026-01-01&key=in-a-query', '2026-01-01 in-a-query', '2026-01-01 ***'],
    [
      'https://shop.test/small-2026-01-01/a1b2c3d4e5f6g7h8',
      '/small-2026-01-01/a1b2c3d4e5f6g7h8',
      '/small-2026-01-01/***',
    ],
    ['https://shop.test/?design=standard&sig=in-a-query', 'standard in-a-query', 'standard ***'],
    ['postgres://app:s3cret%40db@db.test/shop', 'password=s3cret@db', 'password=***'],
    ['postgres://postgres:postgres@db.test/shop', 'postgres is down', 'postgres is down'],
    ['-----BEGIN KEY-----\nMIIEvQIB/ADANBg\n-----END KEY-----', '  MIIEvQIB/ADANBg\r\n', '  ***\r\n'],
    [
      JSON.stringify({ type: 'service_account', key: 'a\nMIIEvQIB\n' }),
      'service_account MIIEvQIB',
      'service_account ***',
    ],
  ])('the telling part of %j is masked alone', async (secret, shown, masked) => {
    expect((await createRedactor({ secrets: [secret] })).text(shown)).toBe(masked)
  })

  test('a very long one is masked too', async () => {
    const secret = Array.from({ length: 4000 }, (_, index) => `piece${index}`).join('')
    expect((await createRedactor({ secrets: [secret] })).text(`(${secret})`)).toMatch(/^\(\*+\)$/)
  })

  test("one that is a number is masked in a run's data, and its seed and metrics stay", async () => {
    const figures = { seed: 12345678, metrics: { size: 12345678 } }
    const run = { case_id: 'a', run: 1, ...figures, output: { pin: 12345678 }, outcomes: {} }
    const redacted = redactRun(run, await createRedactor({ secrets: ['12345678'] }))
    expect(redacted).toMatchObject({ ...figures, output: { pin: '***' } })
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

describe('secrets that no ending of a name gives away', () => {
  test.each([
    'OPENAI_API_KEY_PROD',
    'AWS_BEARER_TOKEN_BEDROCK',
    'SECRET_KEY_BASE',
    'DB_PASS',
    'MYSQL_PWD',
    'GITHUB_PAT',
    'apiKey2',
    'SLACK_WEBHOOK_URL',
  ])('%s is one', (name) => expect(secretsIn({ [name]: 'made-up-value' })).toEqual(['made-up-value']))

  test('a variable that is only about a secret is none', () => {
    const about = { TOKEN_URL: 'https://shop.test/token', KEY_VAULT_NAME: 'production', MAX_TOKENS: '4096' }
    const files = { SSH_AUTH_SOCK: '/tmp/agent.1', GOOGLE_APPLICATION_CREDENTIALS: '/run/sa.json', PWD: 'some/folder' }
    expect(secretsIn({ ...about, ...files, TOKENIZER: 'cl100k_base', DB: 'postgres://a:postgres@db/a' })).toEqual([])
  })

  test('credentials inside any value are', () => {
    const env = { A: 'mongodb://app:letters%23only@a:1,b:2/x', B: 'Server=db;Password=made-up-1;Pooling=true' }
    expect(secretsIn(env)).toEqual(['letters#only', 'made-up-1'])
  })

  test('a well-known key and the password in a URL are masked by their shape', async () => {
    const { text } = await createRedactor({ secrets: [] })
    const key = ['ghp', 'madeUp0madeUp1madeUp2madeUp3madeUp45'].join('_')
    expect(text(`${key} at redis://:pw@cache:6379, see http://shop.test:80/@me`)).toBe(
      '[masked key] at redis://:***@cache:6379, see http://shop.test:80/@me',
    )
  })
})

test('what it learns is masked however it is written, and not in its steady form', async () => {
  const redactor = await createRedactor({ secrets: [] })
  const run = { n: 4242424242424242, 'Ana.B@shop.test': ['卡4242-4242-4242-4242。', '?to=ana.b%40shop.test&x'] }
  expect(redactor.value(run)).toBe(run)
  redactor.learn({ kind: 'card', text: '4242 4242 4242 4242' })
  redactor.learn({ kind: 'email', text: 'ana.b@shop.test' })
  expect(redactor.value(run)).toEqual({
    n: '[masked card]',
    '[masked email]': ['卡[masked card]。', '?to=[masked email]&x'],
  })
  const others = ['[4242,4242,4242,4242]', 'diana.b@shop.test', '94242424242424242']
  expect(redactor.value(others)).toBe(others)
  expect(redactor.steady.value(run)).toBe(run)
})

test('a text on which a pattern does not end is withheld, and the others are redacted', async () => {
  const redactor = await createRedactor({ secrets: [], redact: { patterns: ['(\\w+\\s?)+ Street'], kinds: [] } })
  const texts = ['your order has been shipped and will arrive shortly at your home today! 1 Elm Street', '1 Elm Street']
  const redacted = redactor.value(texts)
  expect(redacted).toEqual([expect.stringMatching(/^\[withheld/), expect.not.stringMatching(/Elm|withheld/)])
  expect(redactor.value(redacted)).toEqual(redacted)
  expect(redactor.warnings()).toMatchObject([{ kind: 'redact_pattern_slow' }])
})

test.each([
  ['AUTH_HEADER', 'Bearer made-up-55', ['made-up-55']],
  ['OTEL_EXPORTER_OTLP_HEADERS', 'Authorization=Basic%20bWFkZTp1cA==', ['bWFkZTp1cA==']],
  ['OTEL_EXPORTER_OTLP_HEADERS', 'x-team=madeup11madeup22,x-set=production', ['madeup11madeup22']],
  ['GREETING', 'Basic questions only', []],
])('%s of %s holds the secrets %j', (name, value, secrets) => {
  expect(secretsIn({ [name]: value })).toEqual(secrets)
})
