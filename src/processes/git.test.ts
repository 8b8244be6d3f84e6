import path from 'node:path'
import { expect, test } from 'vitest'
import { folder, writeFiles } from '#testing/files'
import { repository } from '#testing/repository'
import { UsageError } from '../domain/problem.ts'
import { changesBetween, changesSince, currentBranch, headCommit, parentsOf, repositoryRoot } from './git.ts'

test('names the root, commit and branch from a subfolder, and nothing outside a repository', async () => {
  const repo = repository({ 'a/b.txt': 'b' })
  const ask = (dir: string) => Promise.all([repositoryRoot(dir), headCommit(dir), currentBranch(dir)])
  expect(await ask(path.join(repo.dir, 'a'))).toEqual([repo.dir, repo.first, 'main'])
  expect(await ask(folder())).toEqual([undefined, undefined, undefined])
})

test('lists changes from the merge base, with both names of a rename and what is not committed', async () => {
  const repo = repository({ 'old name.txt': 'same', 'sub/edited.txt': '1', '.gitignore': '*.log' })
  repo.git('branch', 'work')
  repo.commit({ 'only-on-main.txt': '' })
  repo.git('checkout', 'work')
  repo.git('mv', 'old name.txt', 'né.txt')
  repo.commit()
  writeFiles(repo.dir, { 'sub/edited.txt': '2', 'new.txt': '', 'a.log': '', '.passband/result.json': '{}' })
  expect(await changesSince('main', path.join(repo.dir, 'sub'))).toEqual({
    paths: ['né.txt', 'old name.txt', 'sub/edited.txt', 'new.txt'],
  })
})

test.each(['nope', '--output=x'])('refuses the unknown ref %s', async (ref) => {
  await expect(changesSince(ref, repository({}).dir)).rejects.toThrow(UsageError)
})

test('a shallow clone has no merge base, but still gives parents and a difference of two commits', async () => {
  const repo = repository({ 'a.txt': '1' })
  repo.commit({ 'b.txt': '1' })
  const third = repo.commit({ 'c.txt': '1' })
  const fourth = repo.commit({ 'a.txt': '2' })
  const clone = repo.shallowClone(fourth)
  expect(await parentsOf(fourth, clone)).toEqual([third])
  expect(await changesBetween(repo.first, fourth, clone)).toEqual({ paths: ['a.txt', 'b.txt', 'c.txt'] })
  expect(await changesSince(repo.first, clone)).toEqual({ unknown: expect.stringContaining('shallow') })
  expect(await changesBetween('1'.repeat(40), fourth, clone)).toHaveProperty('unknown')
})
