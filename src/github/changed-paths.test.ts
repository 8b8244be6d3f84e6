import { expect, test } from 'vitest'
import { folder } from '#testing/files'
import { hosted } from '#testing/github/shop'
import { changedPaths } from './changed-paths.ts'

const manyFiles = (count: number) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`many/${at}`, '']))

test('git and the API both give the two names of a rename, and a full clone needs no request', async () => {
  const { hub, client } = await hosted({ 'old.txt': 'The same text.' })
  hub.repo.git('mv', 'old.txt', 'néw.txt')
  const range = { from: hub.repo.first, to: hub.repo.commit() }
  expect(await changedPaths(client(), range, hub.repo.dir)).toEqual({ paths: ['néw.txt', 'old.txt'] })
  expect(hub.requests).toEqual([])
  expect(await changedPaths(client(), range, hub.repo.shallowClone(range.to))).toEqual({
    paths: ['néw.txt', 'old.txt'],
  })
  expect(hub.requests).toEqual(['repos/compare-commits'])
})

test('a list that GitHub cuts short comes from git, or from the pull request while that has not moved', async () => {
  const { hub, client, openPull } = await hosted({})
  const pull = openPull(manyFiles(301))
  const range = { from: hub.repo.first, to: pull.head }
  const pinned = { ...range, pull: { number: pull.number, headCommit: pull.head } }
  const noClone = folder()
  expect(await changedPaths(client(), range, hub.repo.shallowClone(range.to))).toHaveProperty('paths.length', 301)
  expect(await changedPaths(client(), range, noClone)).toEqual({ unknown: 'GitHub lists at most 300 changed files' })
  expect(await changedPaths(client(), pinned, noClone)).toHaveProperty('paths.length', 301)
  pull.run({ 'later.txt': '' })
  expect(await changedPaths(client(), pinned, noClone)).toHaveProperty('unknown')
})

test('the changes are unknown past 3,000 files, across a rewritten history, and when GitHub fails', async () => {
  const { hub, client, openPull, push } = await hosted({})
  const pull = openPull(manyFiles(3001))
  const range = { from: hub.repo.first, to: pull.head, pull: { number: pull.number, headCommit: pull.head } }
  expect(await changedPaths(client(), range, folder())).toHaveProperty('unknown')

  const diverged = { from: pull.head, to: push({ 'a.txt': '' }).sha }
  expect(await changedPaths(client(), diverged, folder())).toEqual({ unknown: 'the history was rewritten' })
  hub.faults.set('repos/compare-commits', { status: 422, message: 'Too large' })
  expect(await changedPaths(client(), diverged, folder())).toEqual({
    unknown: expect.stringContaining('422 Too large'),
  })
})

test('a pull request is not taken for empty on the word of a comparison alone', async () => {
  const { hub, client, openPull, push } = await hosted({})
  const { number, head } = openPull({ 'a.txt': '' })
  const pull = { number, headCommit: head }
  for (const to of [hub.repo.first, push({}).sha]) {
    expect(await changedPaths(client(), { from: hub.repo.first, to, pull }, folder())).toEqual({ paths: ['a.txt'] })
  }
})
