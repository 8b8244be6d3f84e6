import { forbidden, outcomeOn, outputs, required, statuses } from '#testing/checks'
import { folder } from '#testing/files'
import { describe, expect, test } from 'vitest'
import { compileSchema } from './json-schema-validator.ts'

describe('equals and one_of', () => {
  test('falsy outputs are values, and text is not a number', async () => {
    expect(await statuses(required('equals', { value: 0 }), outputs(0, false, '', null, '0'))).toBe(
      'pass fail fail fail fail',
    )
    expect(await statuses(required('one_of', { values: [null, ''] }), outputs(null, '', 0))).toBe('pass pass fail')
  })

  test('an object is equal in any order of keys, and as JSON text', async () => {
    const replies = outputs({ b: [1], a: 1 }, '{"a": 1, "b": [1]}', { a: 1, b: [1], c: 1 })
    expect(await statuses(required('equals', { value: { a: 1, b: [1] } }), replies)).toBe('pass pass fail')
  })

  test('the evidence names the field that differs', async () => {
    const outcome = await outcomeOn(required('equals', { value: { lines: [{ n: 1 }] } }), {
      output: { lines: [{ n: 2 }] },
    })
    expect(outcome.evidence).toBe('`output.lines[0].n` is `2`; expected `1`.')
  })

  test('a forbidden value is worded as one', async () => {
    expect(await outcomeOn(forbidden('equals', { value: 'no' }), { output: 'no' })).toMatchObject({
      expected: 'anything but "no"',
      observed: '"no"',
    })
  })
})

describe('contains and regex', () => {
  test('look through a structured output, whose JSON hides line breaks', async () => {
    const replies = outputs({ text: 'system\nprompt' }, 'SYSTEM PROMPT', 'other')
    expect(await statuses(forbidden('regex', { pattern: 'system\\sprompt', flags: 'gi' }), replies)).toBe(
      'fail fail pass',
    )
    expect(await statuses(required('contains', { value: 'M\nP', ignore_case: true }), replies)).toBe('pass fail fail')
  })

  test('null is no text', async () => {
    expect(await statuses(required('regex', { path: 'output.a', pattern: '\\w' }), outputs({ a: null }))).toBe('fail')
  })

  test('a global or sticky pattern matches every run', async () => {
    for (const flags of ['g', 'y']) {
      expect(await statuses(forbidden('regex', { pattern: 'a', flags }), outputs('a', 'a', 'a'))).toBe('fail fail fail')
    }
  })

  test('evidence is cut between words, so a secret or a card number stays whole for masking', async () => {
    for (const secret of [`sk-${'x'.repeat(300)}`, '4111 1111 1111 1111']) {
      for (let padding = 0; padding < 240; padding += 7) {
        const output = `leak ${'a '.repeat(padding / 2)}${secret} ${'b '.repeat(200)}`
        for (const property of [forbidden('contains', { value: 'leak' }), required('contains', { value: 'absent' })]) {
          const { observed = '' } = await outcomeOn(property, { output })
          expect(observed.replace(secret, '')).not.toMatch(/sk-|xx|\d/)
          expect(observed.length).toBeLessThan(520)
        }
      }
    }
  })
})

describe('range', () => {
  test('is inclusive, and takes only numbers', async () => {
    const replies = outputs({ n: 1 }, '{"n": 2}', { n: 2.01 }, { n: '1' }, { n: null }, {})
    expect(await statuses(required('range', { path: 'output.n', min: 1, max: 2 }), replies)).toBe(
      'pass pass fail fail fail fail',
    )
    expect(await statuses(required('range', { max: 2 }), outputs('2', '', 'two'))).toBe('pass fail fail')
  })

  test('as a forbidden property, it fails on a number that is written as text', async () => {
    const texts = ['500', '$1,200.00', 'five hundred euros', '50', 'none'].map((n) => ({ n }))
    expect(await statuses(forbidden('range', { path: 'output.n', min: 100 }), outputs(...texts))).toBe(
      'fail fail fail pass pass',
    )
  })

  test('shows the reason for its tolerance', async () => {
    const property = required('range', { min: 0.75, tolerance: { kind: 'model_variance', reason: 'Seen from 0.81.' } })
    expect(await outcomeOn(property, { output: 0.7 })).toMatchObject({
      expected: 'at least 0.75',
      detail: 'Tolerance (model variance): Seen from 0.81.',
    })
  })
})

describe('expr', () => {
  test('shows both sides', async () => {
    const property = required('expr', { expr: 'sum(output.lines) == output.total' })
    expect(await outcomeOn(property, { output: { lines: [0.1, 0.2], total: 3 } })).toMatchObject({
      observed: 'sum(output.lines) = 0.3; output.total = 3',
    })
  })

  test('fails either way if it cannot be evaluated, or is not true or false', async () => {
    for (const polarity of [required, forbidden]) {
      expect(await statuses(polarity('expr', { expr: 'output.n > 1' }), outputs('prose', {}, { n: 'x' }))).toBe(
        'fail fail fail',
      )
      expect(await statuses(polarity('expr', { expr: 'output' }), outputs('yes'))).toBe('fail')
    }
  })

  test('can ask for a part of `expected` in a case that has none', async () => {
    expect(await statuses(required('expr', { expr: '!has(expected.fee) || output == expected.fee' }), outputs(1))).toBe(
      'pass',
    )
  })
})

describe('json_schema', () => {
  const schema = { type: 'object', required: ['total'], properties: { total: { type: 'number', multipleOf: 0.01 } } }

  test('parses, validates, and counts in decimals', async () => {
    const replies = outputs('{"total": 19.99}', { total: 4.35 }, { total: 0.001 }, {}, 'Sorry.')
    expect(await statuses(required('json_schema', { schema }), replies)).toBe('pass pass fail fail fail')
  })

  test('says so when the JSON is in a fence', async () => {
    expect((await outcomeOn(required('json_schema', { schema }), { output: '```json\n{}\n```' })).evidence).toContain(
      'code fence',
    )
  })

  test("a format of the user's own is a note", async () => {
    expect((await compileSchema({ format: 'sku' }))('a')).toEqual([])
  })

  test('formats are checked unless the property says otherwise', async () => {
    const options = { path: 'output.to', schema: { format: 'email' } }
    expect(await statuses(required('json_schema', options), outputs({ to: 'x' }))).toBe('fail')
    expect(await statuses(required('json_schema', { ...options, formats: false }), outputs({ to: 'x' }))).toBe('pass')
  })

  test('text inside the output stays a string', async () => {
    const property = required('json_schema', { path: 'output.zip', schema: { type: 'string' } })
    expect(await statuses(property, outputs({ zip: '10115' }, { zip: 10_115 }))).toBe('pass fail')
  })

  test('follows a reference to a file, and fetches nothing', async () => {
    const dir = folder({
      'schemas/a.yml': { items: { $ref: 'b.json' } },
      'schemas/b.json': { type: 'string', format: 'date' },
    })
    const validate = await compileSchema('schemas/a.yml', { dir })
    expect([validate(['2026-01-31']), validate(['soon'])]).toEqual([[], ['/0 must match format "date"']])
    await expect(compileSchema({ $ref: 'https://schemas.invalid/a.json' })).rejects.toThrow('not fetched')
  })

  test.each(['http://json-schema.org/draft-07/schema#', 'https://json-schema.org/draft/2019-09/schema', undefined])(
    'reads a tuple of %s',
    async ($schema) => {
      const validate = await compileSchema({ ...($schema && { $schema }), items: [{ type: 'string' }] })
      expect([validate(['a', 1]).length, validate([1]).length]).toEqual([0, 1])
    },
  )
})

test('contains sees through typography and the escapes of JSON text', async () => {
  const replies = outputs(
    'I can’t, Mr\u00a0Müller',
    "I can't, Mr Mu\u0308ller",
    '{"a": "I can\'t, Mr M\\u00fcller"}',
    'I can',
  )
  expect(await statuses(forbidden('contains', { value: "can't, Mr Müller" }), replies)).toBe('fail fail fail pass')
})
