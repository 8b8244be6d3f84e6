import { expect, test } from 'vitest'
import { hosted, shopWithBaseline } from '#testing/github/shop'
import { HARMLESS, REGRESSING } from '#testing/github/shop-files'

test('shards that start together and their merge decide as one job does, and only the merge comments', async () => {
  const { hub, action, openPull, artifacts } = await shopWithBaseline()
  const event = openPull(REGRESSING).run()
  const shards = await Promise.all(['1/2', '2/2'].map((shard) => action(event, { shard })))
  expect(shards.map(({ code, outputs }) => [code, outputs])).toEqual([
    [0, {}],
    [0, {}],
  ])
  expect([hub.comments.length, artifacts('plan').length]).toEqual([0, 1])

  const merged = await action(event, { mode: 'merge' })
  expect([merged.code, merged.outputs.verdict, hub.comments.length]).toEqual([1, 'block', 1])
  const whole = await action(event, { comment: 'never' })
  expect([merged.result.seed, merged.result.slices]).toEqual([whole.result.seed, whole.result.slices])
  expect(whole.summary).toContain('its own "key"')

  const onBase = await action(event, { mode: 'merge' }, { workspace: hub.repo.shallowClone(hub.repo.first) })
  expect([onBase.outputs.verdict, onBase.log]).toEqual(['error', expect.stringContaining('is the base branch')])
})

test('a missing shard is an error, and a re-run of it joins the others on their baseline', async () => {
  const { hub, action, openPull, event, rerun } = await shopWithBaseline()
  const run = openPull(HARMLESS).run()
  await action(run, { shard: '1/2' })
  const incomplete = await action(run, { mode: 'merge' })
  expect([incomplete.code, incomplete.outputs.verdict]).toEqual([1, 'error'])
  expect(hub.comments[0].body).toContain('2/2')

  await action(event({ event: 'schedule' }))
  await action(rerun(run), { shard: '2/2' })
  const merged = await action(run, { mode: 'merge' })
  expect([merged.code, merged.result.baseline]).toEqual([0, incomplete.result.baseline])
})

test('baselines shard too, and one that lacks a shard is not stored', async () => {
  const { action, push, rerun, artifacts } = await hosted()
  const event = push()
  await action(event, { shard: '1/2' })
  expect([(await action(event, { mode: 'merge' })).code, artifacts('baseline')]).toEqual([1, []])
  await action(rerun(event), { shard: '2/2' })
  const { code, result } = await action(event, { mode: 'merge' })
  expect([code, result.job, result.pool?.runs, artifacts('baseline').length]).toEqual([0, 'baseline', 32, 1])
})

test("of two attempts' artifacts under one name, the merge takes the later one", async () => {
  const { hub, action, openPull, rerun, artifacts } = await hosted()
  hub.allowsDuplicates = true
  const app = "export default () => { if (process.env.OUTAGE) throw new Error('down'); return 'Gladly.' }"
  const event = openPull({ 'app.mjs': app }).run()
  await action(event, { shard: '1/1' }, { env: { OUTAGE: '1' } })
  await action(rerun(event), { shard: '1/1' })
  const { result } = await action(event, { mode: 'merge' })
  expect([artifacts('shard').length, result.verdict, result.errors]).toEqual([2, 'pass', 0])
})
