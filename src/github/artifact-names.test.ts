import { expect, test } from 'vitest'
import { baselineName, gateId } from './artifact-names.ts'

test('the names by which stored baselines are found stay as they are', () => {
  expect(baselineName(gateId('passband.yml', undefined), 'main')).toMatchInlineSnapshot(
    `"passband-baseline-691c44b8-main-e4a9"`,
  )
  expect(baselineName(gateId('apps/chat/passband.yml', 'large: 0.7'), 'release/1')).toMatchInlineSnapshot(
    `"passband-baseline-apps-chat-large-0.7-5a931984-release-1-d1ea"`,
  )
})

test('names that read alike stay apart, and hold nothing that an artifact or a marker cannot', () => {
  const ids = ['a/b', 'a:b', 'a --> b', 'a\nb', '模型', '模'].map((key) => gateId('passband.yml', key))
  expect(new Set(ids).size).toBe(ids.length)
  for (const id of ids) expect(id).toMatch(/^\w+(-\w+)*$/)
  expect(baselineName('gate', 'a/b')).not.toBe(baselineName('gate', 'a-b'))
})
