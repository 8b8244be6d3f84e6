import { expect, test } from 'vitest'
import { folder } from '#testing/files'
import { repository } from '#testing/repository'
import { headFromFiles } from './git-head.ts'

test("a checkout's files give its branch and commit, and other files give nothing", () => {
  const { dir, first, shallowClone } = repository({})
  expect(headFromFiles(dir)).toEqual({ branch: 'main', commit: first })
  expect(headFromFiles(shallowClone(first))).toEqual({ commit: first })
  expect(headFromFiles(folder({ '.git': 'gitdir: elsewhere' }))).toEqual({})
})
