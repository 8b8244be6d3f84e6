import { expect, test } from 'vitest'
import { folder } from '#testing/files'
import { filesOf, hosted, shopWithBaseline } from '#testing/github/shop'
import { HARMLESS, REGRESSING, SHOP, SUITE, VIOLATING } from '#testing/github/shop-files'

const RELAY = { mode: 'comment' }
const noCheckout = () => ({ workspace: folder() })

test("a fork's verdict stands in the summary, and `mode: comment` posts it once", async () => {
  const { hub, action, openPull, after } = await hosted()
  const pull = openPull(VIOLATING, { fork: true })
  const event = pull.run()
  const step = await action(event)
  expect([step.code, hub.comments]).toEqual([1, []])
  expect(step.summary).toMatch(/Blocked[^]*`mode: comment`/)

  const relay = await action(after(event), RELAY, noCheckout())
  expect([relay.code, relay.outputs.verdict]).toEqual([0, 'block'])
  expect(hub.comments).toMatchObject([{ pull: pull.number, body: expect.stringContaining('`leaks`') }])
  expect((await action(after(event), RELAY, noCheckout())).outputs['comment-url']).toBe(relay.outputs['comment-url'])

  const broken = pull.run({ 'passband.yml': { ...SUITE, ignor: [] } })
  await action(after(event), RELAY, noCheckout())
  expect(hub.requests.filter((operation) => /(create|update)-comment/.test(operation))).toHaveLength(2)
  await action(broken)
  await action(after(broken), RELAY, noCheckout())
  expect(hub.comments.map(({ body }) => body)).toEqual([expect.stringMatching(/\npassband\.yml:\d+:\d+ .*ignor/)])
})

test('`mode: comment` takes only validated data from the artifact', async () => {
  const { hub, action, openPull, after, artifacts } = await hosted()
  const bystander = openPull(HARMLESS)
  const pull = openPull(VIOLATING, { fork: true })
  const event = pull.run()
  const { result } = await action(event)
  const [evidence] = artifacts('evidence')
  const relayWith = (files: Record<string, string>) => {
    hub.addArtifact(event.run, evidence.name, { ...filesOf(evidence), ...files })
    return action(after(event), RELAY, noCheckout())
  }

  const forgeries = {
    '`verdict`': { verdict: 'splendid' },
    'its own rows block': { verdict: 'pass', reasons: [] },
    'does not have': { accepted_by: 'approved' },
  }
  for (const [complaint, forged] of Object.entries(forgeries)) {
    const refused = await relayWith({ 'result.json': JSON.stringify({ ...result, ...forged }) })
    expect([refused.code, hub.comments, refused.log]).toEqual([1, [], expect.stringContaining(complaint)])
  }

  const warnings = [1, 2, 3, 4].map((number) => ({ kind: 'baseline', message: `Filler ${number}.` }))
  await relayWith({
    'comment.md': 'Ready-made text',
    'step.json': JSON.stringify({ pull_number: bystander.number }),
    'result.json': JSON.stringify({
      ...result,
      warnings,
      origin: { run_url: 'https://github.com/other/place/actions/runs/1' },
    }),
  })
  expect(hub.comments.map((comment) => comment.pull)).toEqual([pull.number])
  expect(hub.comments[0].body).toContain(`/acme/shop/actions/runs/${event.run.id}`)
  expect(hub.comments[0].body).toMatch(/### .*Blocked.*\n.*its author controls/)
  expect(hub.comments[0].body).not.toMatch(/Ready-made|other\/place/)
})

test("`mode: comment` follows the first step's `comment`, posts an accepted regression, and yields to a later attempt", async () => {
  const { hub, action, openPull, after, rerun } = await shopWithBaseline()
  const pull = openPull(REGRESSING, { fork: true })
  pull.labels.push('accepted')
  const event = pull.run()
  await action(event, { 'accept-label': 'accepted', comment: 'on-failure' })
  const firstEnded = after(event)
  expect([(await action(firstEnded, RELAY, noCheckout())).code, hub.comments]).toEqual([0, []])
  await action(rerun(event), { 'accept-label': 'accepted' })
  await action(after(event), RELAY, noCheckout())
  expect(hub.comments.map(({ body }) => body)).toEqual([expect.stringMatching(/Accepted by the label[^]*attempt 2/)])

  const late = await action(firstEnded, RELAY, noCheckout())
  expect([late.code, late.requests]).toEqual([0, expect.not.arrayContaining(['issues/update-comment'])])
})

test.each([{ fork: true }, { actor: 'dependabot[bot]' }])(
  'without secrets (%o), the cases that cannot run are no pass until a maintainer accepts that',
  async (author) => {
    const target = { module: 'app.mjs', env: { KEY: '${MODEL_KEY}' } }
    const { action, openPull, rerun } = await hosted({ ...SHOP, 'passband.yml': { ...SUITE, target } })
    const inputs = { 'accept-label': 'safe' }
    const pull = openPull(HARMLESS, author)
    const event = pull.run()
    const step = await action(event, inputs, { env: { MODEL_KEY: '' } })
    expect([step.code, step.result.verdict]).toEqual([1, 'error'])
    expect(step.summary).toContain('MODEL_KEY')
    expect(step.summary).toContain('refunds_1')
    expect(step.summary.includes('Secrets and variables, Dependabot')).toBe('actor' in author)
    expect(step.summary.includes('To merge without them')).toBe('fork' in author)

    pull.labels.push('safe')
    const accepted = await action(rerun(event), inputs)
    expect([accepted.code, accepted.summary]).toEqual([
      0,
      expect.stringMatching(/^### .*warnings: 2 cases did not run\n/),
    ])
  },
)

test.each(['pull_request_target', 'workflow_run'])('no case runs under %s', async (name) => {
  const { action, event } = await hosted()
  const step = await action(event({ event: name }), { mode: 'check', fail: false })
  expect([step.code, step.outputs, step.requests]).toEqual([1, { verdict: 'error' }, []])
  expect(step.log).toContain(`runs no cases under \`${name}\``)
})
