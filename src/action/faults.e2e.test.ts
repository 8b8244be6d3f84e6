import fs from 'node:fs'
import path from 'node:path'
import { expect, test, vi } from 'vitest'
import { folder } from '#testing/files'
import { hosted, shopWithBaseline } from '#testing/github/shop'
import { DOCS_ONLY, HARMLESS, REGRESSING, SHOP, VIOLATING } from '#testing/github/shop-files'
import { TOKENS } from '#testing/github/state'

const AT_ONCE = { 'retry-after': '0' }

test('rate limits and server errors are waited out, and a lost answer posts no second comment', async () => {
  const { hub, action, openPull } = await shopWithBaseline()
  hub.faults.set('actions/list-artifacts-for-repo', { status: 403, message: 'rate limit', headers: AT_ONCE, times: 2 })
  hub.faults.set('actions/download-artifact', { status: 503, headers: AT_ONCE, times: 3 })
  hub.faults.set('issues/create-comment', { status: 502, afterActing: true })
  const step = await action(openPull(REGRESSING).run())
  expect([step.outputs.verdict, hub.comments.length]).toEqual(['block', 1])
  expect(step.outputs['comment-url']).toContain(String(hub.comments[0].id))
})

test("the artifact service's passing faults, which its client gives up on, lose no baseline and no shard", async () => {
  const { hub, action, push, artifacts } = await hosted()
  const event = push()
  hub.faults.set('CreateArtifact', { status: 500, hangsUp: true, times: 1 })
  const message = 'Error from intermediary with HTTP status code 403 "Forbidden"'
  hub.faults.set('ListArtifacts', { status: 403, message, times: 1 })
  expect((await action(event, { shard: '1/1' })).code).toBe(0)

  hub.faults.set('GetSignedArtifactURL', { status: 403, message, times: 1 })
  hub.faults.set('CreateArtifact', { status: 500, hangsUp: true, times: 1 })
  const merged = await action(event, { mode: 'merge' })
  expect([merged.code, artifacts('baseline').length, hub.faults.size]).toEqual([0, 1, 0])
})

test('not knowing whether a baseline exists is an error, and no pool is begun afresh', async () => {
  const { hub, action, openPull, push, artifacts } = await shopWithBaseline()
  const forbidden = await action({ ...openPull(HARMLESS).run(), token: TOKENS.noActions })
  expect([forbidden.code, forbidden.outputs.verdict]).toEqual([1, 'error'])
  expect(hub.comments[0].body).toContain('`actions: read`')
  expect(hub.comments[0].body).not.toContain('No baseline')
  expect((await action({ ...push(), token: 'expired-token' })).summary).toContain('`github-token`')

  hub.faults.set('actions/list-artifacts-for-repo', { status: 500, headers: AT_ONCE })
  const pushed = await action(push(HARMLESS))
  expect([pushed.code, pushed.outputs.verdict, artifacts('baseline').length]).toEqual([1, 'error', 1])
})

test('an expired baseline is none; a damaged one is an error until a push replaces it', async () => {
  const { hub, action, openPull, push, artifacts } = await shopWithBaseline()
  const [baseline] = artifacts('baseline')
  baseline.expired = true
  const pull = openPull(HARMLESS)
  expect((await action(pull.run())).outputs.verdict).toBe('pass')
  expect(hub.comments[0].body).toContain('expired')

  hub.addArtifact(hub.addRun(), baseline.name, { 'baseline.json': '{"format": 99}' })
  expect((await action(pull.run())).outputs.verdict).toBe('error')
  expect(hub.comments[0].body).toMatch(/cannot be read[^]*99/)

  const mending = await action(push(DOCS_ONLY))
  expect([mending.code, mending.result.pool?.cases]).toEqual([0, 4])
})

test('a full quota and a comment that fails keep the verdict, and are told', async () => {
  const { hub, action, openPull, push } = await hosted()
  hub.faults.set('CreateArtifact', { status: 403, message: 'insufficient usage to create artifact' })
  const pushed = await action(push())
  expect(pushed.code).toBe(0)
  expect(pushed.summary).toMatch(/^### .* No baseline stored.*\n.*baseline was not stored.*quota/)
  expect(pushed.result).toMatchObject({ verdict: 'pass', pool: { stored: false } })
  const violating = await action(push(VIOLATING))
  expect(violating.annotations.at(-1)).toMatch(/^::error::No baseline stored: 1 invariant violated/)
  push({ 'prompts/refunds.txt': SHOP['prompts/refunds.txt'] }).run.status = 'completed'

  const shard = await action(push(), { shard: '1/2' })
  expect(shard.code).toBe(1)
  expect(shard.log).toMatch(/could not store the shards' plan.*quota/)

  hub.faults.set('issues/list-comments', { status: 500, headers: AT_ONCE })
  const step = await action(openPull(VIOLATING).run())
  expect([step.code, step.outputs.verdict, hub.comments]).toEqual([1, 'block', []])
  expect(step.summary).toMatch(/Blocked[^]*comment could not be posted[^]*evidence was not uploaded/)
})

test('a locked conversation is not taken for a missing permission', async () => {
  const { hub, action, openPull } = await hosted()
  hub.faults.set('issues/create-comment', { status: 403, message: 'Unable to create comment because issue is locked.' })
  const { code, summary } = await action(openPull(HARMLESS).run())
  expect([code, summary]).toEqual([0, expect.stringMatching(/could not be posted.*locked/)])
})

test.skipIf(process.platform === 'win32')(
  'a job that is cancelled in its runs, or in its upload, stores nothing',
  async () => {
    const started = path.join(folder(), 'started')
    const hanging = `import fs from 'node:fs'
    export default () => new Promise(() => fs.writeFileSync(${JSON.stringify(started)}, ''))`
    const { hub, start, push } = await hosted()
    const inRuns = await start(push({ 'app.mjs': hanging }))
    await vi.waitUntil(() => fs.existsSync(started), { timeout: 120_000 })
    inRuns.child.kill('SIGINT')
    expect(await inRuns.finished).toMatchObject({ code: 1, outputs: {}, log: expect.stringContaining('cancelled') })

    const inUpload = await start(push({ 'app.mjs': SHOP['app.mjs'] }))
    hub.hooks.set('CreateArtifact', () => inUpload.child.kill('SIGINT') && inUpload.finished)
    expect((await inUpload.finished).code).toBe(1)
    expect(hub.artifacts).toEqual([])
  },
)
