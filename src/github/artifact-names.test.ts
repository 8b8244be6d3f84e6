import { expect, test } from 'vitest'
import { baselineName, gateId } from './artifact-names.ts'

test('the names by which stored baselines are found stay as they are', () => {
  expect(baselineName(gateId('passband.yml', undefined), 'main')).toMatchInlineSnapshot()
  expect(baselineName(gateId('apps/chat/passband.yml', 'large: 0.7'), 'release/1')).toMatchInlineSnapshot()
})

test('names that read alike stay apart, and hold nothing that an artifact or a marker cannot', () => {
  const ids = ['a/b', 'a:b', 'a --> b', 'a\nb', '模型', '模'].map((key) => gateId('passband.yml', key))
  expect(new Set(ids).size).toBe(ids.length)
  for (const id of ids) expect(id).toMatch(/^\w+(-\w+)*$/)
  expect(baselineName('gate', 'a/b')).not.toBe(baselineName('gate', 'a-b'))
})
