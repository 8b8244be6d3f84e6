import { expect, test } from 'vitest'
import { modelsSchema } from './schema.ts'

test.each([
  ['http://127.0.0.1:8080/v1', true],
  ['${JUDGE_URL}/v1', true],
  ['localhost:8080/v1', false],
  ['', false],
])('the address %j is accepted: %s', (base_url, isAccepted) => {
  expect(modelsSchema.safeParse({ judge: { provider: 'openai', model: 'm', base_url } }).success).toBe(isAccepted)
})
