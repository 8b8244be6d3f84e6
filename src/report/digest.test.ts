import { expect, test } from 'vitest'
import { aCaseRow, aSliceRow, cleanResult, counts } from '#testing/results'
import type { Finding } from '../domain/excerpt.ts'
import { digestOf, exampleOf } from './digest.ts'

const WRONG: Finding = { status: 'fail', evidence: 'The fee is missing.' }
const CRASH: Finding = { ...WRONG, excerpt: { run: 1, error: { kind: 'crash', message: 'No such key' } } }

test.each([
  [1, 'worst'],
  [4, 'crashed'],
])('if %i of 5 failures were crashes, a fall is explained by the case `%s`', (crashes, id) => {
  const cases = [
    aCaseRow('worst', { p: counts('ffffp', { finding: WRONG }) }, { errors: crashes - 1 }),
    aCaseRow('crashed', { p: counts('fpppp', { finding: CRASH }) }, { errors: 1 }),
  ]
  const slice = aSliceRow('refunds', 5, 10, { mostly: 'p', worst_cases: ['worst', 'crashed'] })
  expect(exampleOf(digestOf(cleanResult({ cases })), slice)?.row.id).toBe(id)
})
