import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { folder } from '#testing/files'
import { hosted } from '#testing/github/shop'
import { FORK_ID, type Run } from '#testing/github/state'
import { baselineName } from '../artifact-names.ts'
import { downloadFiles } from '../download-files.ts'
import { type BaselineQuery, findBaseline } from './find-baseline.ts'

async function repositoryWithArtifacts() {
  const { hub, client } = await hosted({})
  const github = client()
  const { first } = hub.repo

  const store = (text: string, run: Partial<Run> = {}) =>
    hub.addArtifact(hub.addRun({ commit: first, ...run }), baselineName('gate', 'main'), { 'file.txt': text })

  function find(commit: string, more: Partial<BaselineQuery<string>> = {}) {
    hub.requests.length = 0
    return findBaseline<string>(github, {
      gate: 'gate',
      commit,
      branches: ['main'],
      ownRun: { id: hub.addRun({ event: 'pull_request', commit }).id },
      workflowFiles: [],
      waitMs: 0,
      async load(artifact) {
        const dir = folder()
        await downloadFiles(github, artifact, { names: ['file.txt'], maxMib: 1, dir })
        return fs.readFileSync(path.join(dir, 'file.txt'), 'utf8')
      },
      ...more,
    })
  }

  /** Commits on top of `parent`, oldest first. */
  function history(parent: string, count: number) {
    const commits = [parent]
    while (commits.length <= count)
      commits.push(hub.repo.git('commit-tree', '-m', '.', '-p', commits.at(-1)!, 'HEAD^{tree}'))
    return commits.slice(1)
  }

  return { hub, first, store, find, history }
}

test.each<[string, Partial<Run>]>([
  ["a fork's run", { headRepositoryId: FORK_ID }],
  ["another branch's run", { branch: 'other' }],
  ['a pull request from the branch', { event: 'pull_request' }],
  ['a workflow_run', { event: 'workflow_run' }],
  ['another workflow', { workflow: 'nightly.yml' }],
  ['a commit that is gone', { commit: '1'.repeat(40) }],
])('the artifact of %s is passed over, although it is newer', async (_, run) => {
  const { first, store, find } = await repositoryWithArtifacts()
  store('real')
  store('look-alike', run)
  expect((await find(first)).found?.loaded).toBe('real')
})

test('another workflow is named, and trusted on request', async () => {
  const { first, store, find } = await repositoryWithArtifacts()
  store('nightly', { workflow: 'nightly.yml', event: 'schedule' })
  expect((await find(first)).otherWorkflow).toBe('.github/workflows/nightly.yml')
  expect((await find(first, { workflowFiles: ['nightly.yml'] })).found?.loaded).toBe('nightly')
  await expect(find(first, { workflowFiles: ['nope.yml'] })).rejects.toThrow('no such workflow')
})

test('the nearest ancestor wins, whenever it was stored, and a descendant never does', async () => {
  const { first, store, find, history } = await repositoryWithArtifacts()
  const [near, base, later] = history(first, 3)
  store('near', { commit: near })
  store('far')
  store('later', { commit: later })
  expect((await find(base)).found?.loaded).toBe('near')
})

test("of a run's two attempts, the later one's baseline wins", async () => {
  const { hub, first, store, find } = await repositoryWithArtifacts()
  const { run, name } = store('first attempt')
  hub.addArtifact(run, name, { 'file.txt': 'second attempt' })
  expect((await find(first)).found?.loaded).toBe('second attempt')
})

test('an expired, deleted, damaged or oversized artifact gives way to the one before', async () => {
  const { hub, first, store, find } = await repositoryWithArtifacts()
  store('sound')
  store('x'.repeat(2 ** 20 + 1))
  store('tampered').digest = `sha256:${'0'.repeat(64)}`
  const expiring = store('expires after it was listed')
  store('expired').expired = true
  hub.hooks.set('actions/download-artifact', () => (expiring.expired = true))
  const search = await find(first)
  expect([search.found?.loaded, search.sawExpired]).toEqual(['sound', true])
  expect(search.damaged.map(({ problem }) => problem)).toEqual([
    expect.stringContaining('digest'),
    expect.stringContaining('larger than 1 MiB'),
  ])
})

test.each([true, false])('a thousand artifacts cost a few requests (newest first: %s)', async (newestFirst) => {
  const { hub, first, store, find, history } = await repositoryWithArtifacts()
  hub.listsNewestFirst = newestFirst
  const [middle, parent, base] = history(first, 3)
  for (let count = 0; count < 1000; count++) store(`filler`, { commit: count === 500 ? middle : first })
  store('parent', { commit: parent })

  expect((await find(base)).found?.loaded).toBe('parent')
  expect(hub.requests.length).toBeLessThanOrEqual(8)
  expect((await find(middle)).found?.artifact.commit).toBe(middle)
  expect(hub.requests.length).toBeLessThanOrEqual(8)
})

test("a flood of a fork's artifacts does not pass for having no baseline", async () => {
  const { first, store, find, history } = await repositoryWithArtifacts()
  store('real')
  for (let count = 0; count < 300; count++) store('', { headRepositoryId: FORK_ID, commit: '1'.repeat(40) })
  expect((await find(first)).found?.loaded).toBe('real')
  const search = await find(history(first, 1)[0])
  expect([search.found, search.exhaustive]).toEqual([undefined, false])
})

test('a baseline more than a hundred commits back is found by comparing', async () => {
  const { hub, first, store, find, history } = await repositoryWithArtifacts()
  store('old')
  store('unrelated', { commit: hub.repo.git('commit-tree', '-m', 'Another root', 'HEAD^{tree}') })
  expect((await find(history(first, 101).at(-1)!)).found?.loaded).toBe('old')
})

test('a branch inherits the baseline from where it forked, however far both have moved on', async () => {
  const { hub, first, store, find, history } = await repositoryWithArtifacts()
  store('inherited')
  const [fork, ...later] = history(first, 6)
  for (const commit of later) store('later', { commit })
  const side = hub.repo.git('commit-tree', '-m', 'Side', '-p', fork, 'HEAD^{tree}')
  expect((await find(history(side, 100).at(-1)!)).found?.loaded).toBe('inherited')
  expect(hub.requests.length).toBeLessThanOrEqual(8)
})

test('hundreds of expired baselines are no baseline, and no doubt', async () => {
  const { first, store, find } = await repositoryWithArtifacts()
  for (let count = 0; count < 301; count++) store('').expired = true
  expect(await find(first)).toEqual({ damaged: [], sawExpired: true, stillRunning: false, exhaustive: true })
})

test('a run that the API does not know trusts the workflow that the runner names, and no other', async () => {
  const { first, store, find } = await repositoryWithArtifacts()
  const id = 1
  expect(await find(first, { ownRun: { id } })).toMatchObject({ exhaustive: true })
  store('real')
  store('nightly', { workflow: 'nightly.yml' })
  store('fork', { headRepositoryId: FORK_ID })
  for (const named of [{ workflowPath: '.github/workflows/passband.yml' }, { workflowName: 'passband.yml' }]) {
    expect((await find(first, { ownRun: { id, ...named } })).found?.loaded).toBe('real')
  }
  await expect(find(first, { ownRun: { id } })).rejects.toThrow('no telling')
})
