import { expect, test } from 'vitest'
import * as z from 'zod'
import { issuesOf } from './zod-issues.ts'

const schema = z.strictObject({
  severity: z.enum(['blocking', 'distributional']),
  runs: z.int().min(1).optional().describe('How often it runs.'),
  tools: z.array(z.string()).optional(),
  max_runs: z.number().max(5, 'is over the limit').optional(),
  recheck: z.union([z.boolean(), z.strictObject({ setup: z.string() })]).optional(),
  price: z
    .number()
    .refine((price) => price !== 13, { message: 'That is unlucky', params: { remedy: 'Pay 14.' } })
    .optional(),
})

function told(value: object) {
  const parsed = issuesOf(schema, { severity: 'blocking', ...value })
  return 'issues' in parsed
    ? parsed.issues.map(({ path, message, remedy }) => `${path.join('.')}: ${message} ${remedy}`)
    : []
}

test.each<[object, string]>([
  [{ severity: undefined }, 'severity: `severity` is missing. Add it, as `blocking` or `distributional`.'],
  [{ severity: undefined, severty: 'blocking' }, 'severty: Unknown key `severty`. Did you mean `severity`?'],
  [{ maxRuns: 1 }, 'maxRuns: Unknown key `maxRuns`. Did you mean `max_runs`?'],
  [
    { severity: 'Blockin' },
    'severity: `severity` must be `blocking` or `distributional`, found `"Blockin"`. Did you mean `blocking`?',
  ],
  [{ runs: 'many' }, 'runs: `runs` must be a number, found `"many"`. `runs`: How often it runs.'],
  [{ runs: '5' }, 'runs: `runs` must be a number, found `"5"`. Write it without quotes: `5`.'],
  [{ runs: null }, 'runs: `runs` must be a number, found nothing. Give it a value, or remove it.'],
  [{ runs: 0 }, 'runs: `runs` must be at least 1, found `0`. `runs`: How often it runs.'],
  [{ tools: ['a', 7] }, 'tools.1: Item 2 of `tools` must be text, found `7`. Put it in quotes.'],
  [{ max_runs: 6 }, 'max_runs: `max_runs` is over the limit. Correct the value.'],
  [{ recheck: { setpu: 'x' } }, 'recheck.setpu: Unknown key `setpu`. Did you mean `setup`?'],
  [{ recheck: 3 }, 'recheck: `recheck` must be `true`, `false` or a mapping of keys, found `3`. Correct the value.'],
  [{ price: 13 }, 'price: That is unlucky. Pay 14.'],
])('%j', (value, expected) => {
  expect(told(value)).toEqual([expected])
})

test('a sound value is parsed, and a key far from any known one gets the list', () => {
  expect(issuesOf(schema, { severity: 'blocking' })).toEqual({ value: { severity: 'blocking' } })
  expect(told({ expectations: 1 })[0]).toContain('The keys here are `severity`, `runs`, `tools`')
})
