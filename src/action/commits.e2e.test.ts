import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { folder } from '#testing/files'
import { ACTION } from '#testing/github/runner'
import { hosted, shopWithBaseline } from '#testing/github/shop'
import { DOCS_ONLY, HARMLESS, REGRESSING, SHOP, SUITE, VIOLATING } from '#testing/github/shop-files'
import type { Result } from '../domain/result.ts'

const REFUNDS = ['refunds_1', 'refunds_2']
const selected = (result: Result) => result.cases.map(({ id }) => id)
const warningKinds = (result: Result) => result.warnings.map(({ kind }) => kind)

test('the base is the commit that was merged, not the older one in the event', async () => {
  const { hub, action, openPull, push } = await shopWithBaseline()
  const pull = openPull(HARMLESS)
  const moved = push({ 'prompts/billing.txt': 'Gladly, again.' })
  await action(moved)

  const workspace = hub.repo.shallowClone(pull.run().sha)
  const { result } = await action(pull.run())
  expect([selected(result), result.baseline?.commit]).toEqual([REFUNDS, moved.sha])
  expect(warningKinds(result)).not.toContain('ancestor_baseline')

  fs.rmSync(path.join(workspace, '.git'), { recursive: true })
  const withoutGit = await action(pull.run(), {}, { workspace })
  expect([selected(withoutGit.result), withoutGit.result.baseline?.commit]).toEqual([REFUNDS, moved.sha])

  const ofHead = await action(pull.run(), {}, { workspace: hub.repo.shallowClone(pull.head) })
  expect([selected(ofHead.result), ofHead.result.baseline?.commit]).toEqual([REFUNDS, hub.repo.first])
})

test('a checkout of the base branch is refused, since it would pass untested', async () => {
  const { hub, action, openPull } = await hosted()
  const step = await action(openPull(VIOLATING).run(), {}, { workspace: hub.repo.shallowClone(hub.repo.first) })
  expect([step.code, step.outputs.verdict]).toEqual([1, 'error'])
  expect(hub.comments[0].body).toContain('The checkout is the base branch')

  const stacked = openPull(VIOLATING, { base: openPull(DOCS_ONLY).branch }).run()
  hub.repo.git('checkout', '--quiet', 'main')
  expect((await action(stacked, {}, { workspace: hub.repo.dir })).log).toContain('The checkout is the default branch')
})

test("without git, an application's folder still knows its own files among the changed paths", async () => {
  const files = { ...SHOP, 'passband.yml': { ...SUITE, ignore: ['**/*.mjs'] } }
  const inFolder = Object.fromEntries(Object.entries(files).map(([name, content]) => [`apps/shop/${name}`, content]))
  const { action, openPull } = await hosted(inFolder)
  const change = { 'apps/shop/app.mjs': "export default () => 'internal'" }
  const workspace = folder({ ...inFolder, ...change })
  const step = await action(openPull(change).run(), { 'working-directory': 'apps/shop' }, { workspace })
  expect([step.outputs.verdict, step.annotations[0]]).toEqual([
    'block',
    expect.stringContaining('file=apps/shop/passband.yml'),
  ])
})

test('a bare event, no defaults, no git and a GitHub with few endpoints still give the verdict', async () => {
  const { hub, action, openPull, push } = await shopWithBaseline()
  const base = push(DOCS_ONLY).sha
  const pull = openPull(REGRESSING)
  const event = { ...pull.run(), payload: { number: 1, pull_request: { base: { sha: base, ref: 'main' } } } }
  hub.runs.pop()
  const lacking = ['git/get-commit', 'repos/list-commits', 'pulls/get', 'actions/list-workflow-runs-for-repo']
  for (const operation of lacking) hub.faults.set(operation, { status: 404 })
  const noInputs = Object.fromEntries(
    Object.keys(ACTION.inputs).map((name) => [`INPUT_${name.toUpperCase()}`, undefined]),
  )
  const bare = { workspace: folder({ ...SHOP, ...REGRESSING }), env: { ...noInputs, GITHUB_TOKEN: event.token } }

  const { result } = await action(event, {}, bare)
  expect([result.verdict, selected(result), result.baseline?.commit]).toEqual(['block', REFUNDS, hub.repo.first])
  expect(hub.comments).toHaveLength(1)

  hub.faults.set('repos/compare-commits', { status: 404 })
  expect(selected((await action(event, {}, bare)).result)).toEqual(REFUNDS)
  expect(hub.comments).toHaveLength(1)
})

test("a merge queue's entry is tested on the entries before it, against an ancestor's baseline", async () => {
  const { hub, action, openPull } = await shopWithBaseline()
  const ahead = openPull({ 'prompts/billing.txt': 'Gladly, again.' }).enqueue()
  const pull = openPull(REGRESSING)
  const { code, result } = await action(pull.enqueue(ahead.sha))
  expect([code, selected(result), result.baseline?.commit]).toEqual([1, REFUNDS, hub.repo.first])
  // The entry ahead selects other cases, so the ancestor's runs of these still hold.
  expect([result.base_runs, warningKinds(result).includes('outdated_baseline')]).toEqual([undefined, false])
  expect(hub.comments.map((comment) => comment.pull)).toEqual([pull.number])
})

test("a stacked pull request is held against the default branch's baseline", async () => {
  const { hub, action, openPull } = await shopWithBaseline()
  const lower = openPull(DOCS_ONLY)
  const { result } = await action(openPull(REGRESSING, { base: lower.branch }).run())
  expect([result.verdict, result.baseline?.commit]).toEqual(['block', hub.repo.first])
  expect(hub.comments[0].body).toContain(`at \`${hub.repo.first.slice(0, 7)}\``)
})

test("it waits for the base commit's baseline job, and uses an ancestor's when the time is up", async () => {
  const { hub, action, openPull, push } = await shopWithBaseline()
  const running = push(DOCS_ONLY)
  const pull = openPull(HARMLESS)
  const impatient = await action(pull.run(), { 'baseline-wait-seconds': 1 })
  expect(impatient.result.baseline?.commit).toBe(hub.repo.first)
  expect(impatient.log).toContain('Waiting up to 1 s')

  hub.hooks.set('actions/list-workflow-run-artifacts', () => {
    hub.hooks.set('actions/list-workflow-run-artifacts', () => {
      hub.hooks.clear()
      return action(running)
    })
  })
  const patient = await action(pull.run())
  expect(patient.log).toContain('Waiting up to 300 s')
  expect(patient.result.baseline?.commit).toBe(running.sha)
})

test('a deployment is checked, although its event has a `workflow_run` of null', async () => {
  const { action, event } = await hosted()
  const step = await action(event({ event: 'deployment_status' }, { payload: { workflow_run: null } }))
  expect([step.code, step.outputs.verdict, step.result.job]).toEqual([0, 'pass', 'check'])
})
