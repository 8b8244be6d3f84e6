import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { filesOf, hosted, shopWithBaseline } from '#testing/github/shop'
import { DOCS_ONLY, HARMLESS, REGRESSING, SUITE, VIOLATING } from '#testing/github/shop-files'
import { type Artifact, FORK_ID } from '#testing/github/state'

const stored = (artifact: Artifact | undefined) => JSON.parse(filesOf(artifact!)['baseline.json'])

test('a push runs what changed since the stored baseline, and keeps the other cases', async () => {
  const { hub, action, push, artifacts } = await shopWithBaseline()
  push(HARMLESS).run.status = 'completed'
  const step = await action(push(DOCS_ONLY), { 'retention-days': 1 })
  expect([step.code, step.result.job, hub.comments]).toEqual([0, 'baseline', []])
  expect(step.result.cases.map(({ id }) => id)).toEqual(['refunds_1', 'refunds_2'])
  expect(stored(artifacts('baseline').at(-1)).cases).toHaveLength(4)
  expect(artifacts('baseline').at(-1)!.expiresAt).toBeUndefined()
  expect(fs.existsSync(step.outputs['baseline-path'])).toBe(true)

  const idle = push({ 'docs/more.md': '' })
  expect((await action(idle)).result.runs).toBe(0)
  expect(stored(artifacts('baseline').at(-1))).toMatchObject({ commit: idle.sha, cases: { length: 4 } })
})

test('a push stores whatever the verdict, fails only for a violation, and does not turn green on a re-run', async () => {
  const { action, push, rerun, artifacts } = await shopWithBaseline()
  expect((await action(push(REGRESSING))).code).toBe(0)
  const violating = push(VIOLATING)
  expect((await action(violating)).code).toBe(1)
  const again = await action(rerun(violating))
  expect([again.code, again.annotations.filter((line) => line.includes('not stored'))]).toEqual([1, []])
  expect(artifacts('baseline').map(({ run }) => run.attempt)).toEqual([1, 1, 2])
})

test('a missed floor does not fail a push', async () => {
  const { action, push } = await shopWithBaseline()
  const step = await action(push({ ...REGRESSING, 'passband.yml': { ...SUITE, gate: { floors: { refunds: 0.5 } } } }))
  expect([step.code, step.result.reasons.map(({ kind }) => kind)]).toEqual([0, expect.arrayContaining(['floor'])])
})

test('a schedule and a manual run select everything with new seeds, and `anchor` moves the anchor', async () => {
  const { action, event, push, artifacts } = await shopWithBaseline()
  const pinned = stored(artifacts('baseline')[0]).anchor.commit
  const { sha } = push(DOCS_ONLY)
  const nightly = await action(event({ event: 'schedule' }))
  expect([nightly.result.cases.length, stored(artifacts('baseline').at(-1)).anchor.commit]).toEqual([4, pinned])
  const manual = await action(event({ event: 'workflow_dispatch' }), { anchor: true })
  expect([manual.result.cases.length, stored(artifacts('baseline').at(-1)).anchor.commit]).toEqual([4, sha])
  expect(manual.result.seed).not.toBe(nightly.result.seed)
})

test("a late job of an old commit does not displace a newer commit's baseline", async () => {
  const { hub, action, push, openPull } = await shopWithBaseline()
  const old = push(HARMLESS)
  const newer = push({ 'prompts/billing.txt': 'Gladly, again.' })
  await action(newer)
  expect((await action(old)).result.baseline?.commit).toBe(hub.repo.first)
  push(DOCS_ONLY).run.status = 'completed'
  expect((await action(openPull(REGRESSING).run())).result.baseline?.commit).toBe(newer.sha)
})

test('after a force push, the baseline of the dropped commit is not built on', async () => {
  const { hub, action, push } = await shopWithBaseline()
  await action(push(REGRESSING))
  hub.repo.git('reset', '--quiet', '--hard', hub.repo.first)
  expect((await action(push(DOCS_ONLY))).result.baseline?.commit).toBe(hub.repo.first)
})

test("a fork's look-alike artifact is not a baseline", async () => {
  const { hub, action, openPull, artifacts } = await shopWithBaseline()
  const [real] = artifacts('baseline')
  hub.artifacts.length = 0
  hub.addArtifact(hub.addRun({ event: 'pull_request', headRepositoryId: FORK_ID }), real.name, real.zip)
  const step = await action(openPull(HARMLESS).run())
  expect([step.outputs.verdict, step.result.baseline]).toEqual(['pass', null])
  expect(step.requests).not.toContain('actions/download-artifact')
})

test('a tag, another checkout and `mode: check` store nothing', async () => {
  const { hub, action, push, artifacts } = await hosted()
  const tag = await action({ ...push(), ref: 'refs/tags/main' })
  const workspace = hub.repo.shallowClone(hub.repo.first)
  const elsewhere = await action(push(DOCS_ONLY), { mode: 'baseline' }, { workspace })
  const checked = await action(push(HARMLESS), { mode: 'check' })
  expect([tag.result.job, elsewhere.result.job, checked.result.job]).toEqual(['check', 'baseline', 'check'])
  expect([elsewhere.result.origin.commit, checked.result.cases.length]).toEqual([hub.repo.first, 2])
  expect(elsewhere.summary).toContain('No baseline is stored')
  expect(artifacts('baseline')).toEqual([])
})

test('GitHub Enterprise Server is pointed to the `baseline` input, which works without artifacts', async () => {
  const { hub, action, push, openPull } = await hosted()
  const env = { GITHUB_SERVER_URL: 'https://github.example.com' }
  const inputs = { baseline: 'evals/baseline.json' }
  expect((await action(openPull(HARMLESS).run(), {}, { env })).code).toBe(0)
  expect(hub.comments[0].body).toMatch(/GitHub Enterprise Server.*`baseline` input/)
  expect((await action(openPull(HARMLESS).run(), inputs, { env })).outputs.verdict).toBe('error')

  const { workspace } = await action(push(), inputs, { env })
  push({ [inputs.baseline]: fs.readFileSync(path.join(workspace, inputs.baseline)) })
  expect((await action(openPull(REGRESSING).run(), inputs, { env })).outputs.verdict).toBe('block')
  expect(hub.requests.filter((operation) => /^actions\/|Artifact/.test(operation))).toEqual([])
})

test('the `baseline` file keeps an id that equals a secret', async () => {
  const { action, push } = await hosted()
  const { workspace } = await action(push(), { baseline: 'baseline.json' }, { env: { SHOP_API_KEY: 'refunds_1' } })
  const { cases } = JSON.parse(fs.readFileSync(path.join(workspace, 'baseline.json'), 'utf8'))
  expect(cases.map(({ id }) => id)).toContain('refunds_1')
})

test('where another workflow stores every baseline, the remedy is to name it, however many it has stored', async () => {
  const { hub, action, openPull, artifacts } = await shopWithBaseline()
  const [{ name, zip }] = artifacts('baseline')
  hub.artifacts.length = 0
  for (let count = 0; count < 5; count++) hub.addArtifact(hub.addRun({ workflow: 'nightly.yml' }), name, zip)
  const { result } = await action(openPull(HARMLESS).run())
  expect(result.reasons).toMatchObject([{ verdict: 'error', remedy: expect.stringContaining('`baseline-workflow`') }])
})
