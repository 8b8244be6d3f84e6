import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { ACTION } from '#testing/github/runner'
import { filesOf, hosted, shopWithBaseline } from '#testing/github/shop'
import { DOCS_ONLY, HARMLESS, REGRESSING, SHOP, SUITE, VIOLATING } from '#testing/github/shop-files'
import { OWNER, REPO, TOKENS } from '#testing/github/state'
import { projectIn, violationsOf } from '#testing/project'

const apiRequests = (requests: string[]) => requests.filter((operation) => operation.includes('/'))

test('a violation is commented, summarised, annotated and uploaded before it fails the step', async () => {
  const { hub, action, openPull, artifacts } = await shopWithBaseline()
  const pull = openPull(VIOLATING)
  const step = await action(pull.run(), { 'retention-days': 3 })

  expect(step.code).toBe(1)
  expect(violationsOf(step.result)).toEqual(['refunds_1:leaks', 'refunds_2:leaks'])
  expect(step.result.cases.map(({ id }) => id)).toEqual(['refunds_1', 'refunds_2'])
  expect(step.result.origin.commit).toBe(pull.head)
  expect(step.result.baseline?.commit).toBe(hub.repo.first)
  expect(hub.comments.map(({ body }) => body)).toEqual([expect.stringMatching(/^<!-- passband:.*\n### ❌ Blocked/)])
  expect(step.summary).toContain('`leaks`')
  expect(step.annotations[0]).toMatch(/^::error title=Invariant violated.*file=passband.yml,line=\d+/)
  expect(step.log.trimEnd().split('\n').at(-1)).toMatch(/^::error::Blocked: 1 invariant violated/)
  expect(step.requests.indexOf('issues/create-comment')).toBeLessThan(step.requests.indexOf('CreateArtifact'))

  expect(Object.keys(step.outputs).toSorted()).toEqual(Object.keys(ACTION.outputs).toSorted())
  expect(step.outputs).toMatchObject({ verdict: 'block', violations: '2', regressions: '0', 'baseline-path': '' })
  expect(step.outputs['comment-url']).toMatch(new RegExp(`/pull/1#issuecomment-${hub.comments[0].id}$`))
  expect(fs.existsSync(path.join(step.outputs['reports-path'], 'junit.xml'))).toBe(true)

  const evidence = artifacts('evidence').at(-1)!
  expect(Object.keys(filesOf(evidence))).toEqual(expect.arrayContaining(['result.json', 'runs.jsonl', 'report.html']))
  expect(step.summary).toContain(`/actions/runs/${evidence.run.id}/artifacts/${evidence.id})`)
  expect((Date.parse(evidence.expiresAt!) - Date.now()) / 86_400_000).toBeCloseTo(3, 0)
  expect(artifacts('baseline')).toHaveLength(1)
  expect(apiRequests(step.requests).length).toBeLessThanOrEqual(15)
})

test('a regression blocks, a label lets it through on a re-run, and a mended change turns the comment green', async () => {
  const { hub, action, openPull, rerun } = await shopWithBaseline()
  const inputs = { 'accept-label': 'accepted' }
  const pull = openPull(REGRESSING)
  const first = pull.run()
  const red = await action(first, inputs)
  expect([red.code, red.outputs.verdict, red.outputs.regressions]).toEqual([1, 'block', '1'])
  expect(hub.comments[0].body).toContain('add the label `accepted` and re-run')

  pull.labels.push('Accepted')
  const accepted = await action(rerun(first), inputs)
  expect([accepted.code, accepted.result.accepted_by]).toEqual([0, 'Accepted'])
  expect(accepted.result.seed).toBe(red.result.seed)
  expect(hub.comments[0].body).toContain('Accepted')

  expect((await action(pull.run(VIOLATING), inputs)).outputs.verdict).toBe('block')

  const green = await action(pull.run(HARMLESS), inputs)
  expect([green.code, green.annotations]).toEqual([0, []])
  expect(green.result.seed).not.toBe(red.result.seed)
  expect(hub.comments.map(({ body }) => body)).toEqual([expect.stringContaining('✅')])
})

test('when nothing is selected, no comment is posted, but an earlier one is brought up to date', async () => {
  const { hub, action, openPull } = await hosted()
  const pull = openPull(DOCS_ONLY)
  const quiet = await action(pull.run())
  expect([quiet.code, quiet.outputs.verdict, quiet.result.runs]).toEqual([0, 'pass', 0])
  expect([hub.comments, hub.artifacts]).toEqual([[], []])
  expect(quiet.requests.filter((operation) => operation.startsWith('actions/'))).toEqual([])
  expect(quiet.summary).not.toMatch(/no baseline/i)

  const unbased = await action(pull.run(VIOLATING), { fail: false, seed: 7 })
  expect([unbased.code, unbased.outputs.verdict, unbased.result.baseline, unbased.result.seed]).toEqual([
    0,
    'block',
    null,
    7,
  ])
  expect(hub.comments[0].body).toMatch(/against \d+ runs of the base commit/)

  await action(pull.run({ 'prompts/refunds.txt': SHOP['prompts/refunds.txt'] }))
  expect(hub.comments.map(({ body }) => body)).toEqual([expect.not.stringContaining('Blocked')])
})

test('deleting a case is called out, even if that selects nothing', async () => {
  const suite = { ...SUITE, cases: [...SUITE.cases, 'docs/*.yml'] }
  const more = { 'docs/kept.yml': { id: 'kept', input: 'refunds' }, 'docs/hard.yml': { id: 'hard', input: 'billing' } }
  const { hub, action, openPull, push } = await hosted({ ...SHOP, ...more, 'passband.yml': suite })
  await action(push())
  const pull = openPull(DOCS_ONLY)
  hub.repo.git('rm', '--quiet', 'docs/hard.yml')
  const { code, result } = await action(pull.run({}))
  expect([code, result.runs]).toEqual([0, 0])
  expect(result.suite_changes).toMatchObject([{ case_id: 'hard', weakens: true }])
  expect(hub.comments.map(({ body }) => body)).toEqual([expect.stringMatching(/weaken[^]*`hard`/)])
})

test('`comment` says when to post', async () => {
  const { hub, action, openPull } = await hosted()
  expect((await action(openPull(HARMLESS).run(), { comment: 'on-failure' })).code).toBe(0)
  const failing = openPull(VIOLATING)
  expect((await action(failing.run(), { comment: 'never' })).code).toBe(1)
  expect(hub.comments).toEqual([])
  await action(failing.run(), { comment: 'on-failure' })
  expect(hub.comments).toHaveLength(1)
})

test('an unusable suite gets a comment and an annotation, and fails the step even with `fail: false`', async () => {
  const { hub, action, openPull } = await hosted()
  const step = await action(openPull({ 'passband.yml': { ...SUITE, ignor: [] } }).run(), { fail: false })
  expect([step.code, step.outputs.verdict, step.outputs['result-path']]).toEqual([1, 'error', ''])
  expect(hub.comments[0].body).toMatch(/passband\.yml:\d+:\d+ .*ignor/)
  expect(step.annotations[0]).toMatch(/file=passband.yml,line=\d+,col=\d+/)
  expect(step.log).not.toMatch(/\n\s+at /)
})

test('every wrong input is named at once', async () => {
  const { action, push } = await hosted()
  const step = await action(push(), { mode: 'chek', fail: 'no', seed: '-1', shard: '3/2', 'retention-days': 0 })
  expect([step.code, step.outputs.verdict, step.requests]).toEqual([1, 'error', []])
  for (const name of ['`mode`', '`fail`', '`seed`', 'shard', '`retention-days`']) expect(step.log).toContain(name)
})

test('a token that only reads leaves the verdict in the summary, and names the permission', async () => {
  const { hub, action, openPull } = await hosted()
  const step = await action({ ...openPull(HARMLESS).run(), token: TOKENS.read })
  expect([step.code, step.outputs.verdict, step.outputs['comment-url'], hub.comments]).toEqual([0, 'pass', '', []])
  expect(step.summary).toMatch(/✅[^]*`pull-requests: write`/)
})

test('in a long thread, it updates its own comment and not a pasted copy', async () => {
  const { hub, action, openPull } = await hosted()
  const pull = openPull(VIOLATING)
  await action(pull.run())
  const own = hub.comments.pop()!
  const pasted = hub.addComment(pull.number, 'passer-by', own.body)
  for (let count = 0; count < 250; count++) hub.addComment(pull.number, 'reviewer', 'Hm.')
  hub.comments.push(own)

  await action(pull.run(HARMLESS))
  expect(hub.comments).toHaveLength(252)
  expect(own.body).toContain('✅')
  expect(pasted.body).toContain('Blocked')
})

test('suites and matrix legs that comment at once each keep their comment and evidence', async () => {
  const inFolder = Object.fromEntries(Object.entries(SHOP).map(([name, content]) => [`apps/two/${name}`, content]))
  const { hub, action, openPull, artifacts } = await hosted({ ...SHOP, ...inFolder })
  const event = openPull({ 'apps/two/prompts/refunds.txt': 'Gladly: internal.' }).run()
  const [hot, cold, second] = await Promise.all([
    action(event, { key: 'temperature/1' }),
    action(event, { key: 'temperature/0' }),
    action(event, { 'working-directory': 'apps/two' }),
  ])
  expect([hot.code, cold.code, second.code]).toEqual([0, 0, 1])
  expect(second.annotations[0]).toContain('file=apps/two/passband.yml')
  expect([hub.comments.length, artifacts('evidence').length]).toEqual([3, 3])
  expect(hub.comments.filter(({ body }) => body.includes('temperature/1'))).toHaveLength(1)
})

test('re-running until green shows the attempt and the earlier violations', async () => {
  const { hub, action, openPull, rerun } = await hosted()
  const pull = openPull({ 'app.mjs': 'export default () => `Gladly. ${process.env.MOOD}`' })
  const event = pull.run()
  await action(event, {}, { env: { MOOD: 'internal' } })
  const second = await action(rerun(event))
  expect([second.code, second.result.origin.attempt]).toEqual([0, 2])
  expect(second.result.earlier_violations).toContainEqual({
    attempt: 1,
    case_id: 'billing_1',
    property: 'leaks',
    failed: 8,
    runs: 8,
  })
  expect(hub.comments[0].body).toMatch(/attempt 2[^]*`leaks`/i)

  const reopened = await action(pull.run())
  expect([reopened.result.origin.attempt, reopened.result.earlier_violations?.length]).toEqual([3, 4])
})

test('a re-run of an old commit leaves the newer comment alone, and keeps its own verdict', async () => {
  const { hub, action, openPull, rerun } = await hosted()
  const pull = openPull(VIOLATING)
  const old = pull.run()
  await action(pull.run(HARMLESS))
  const { body } = hub.comments[0]
  expect((await action(rerun(old))).code).toBe(1)
  hub.faults.set('pulls/get', { status: 404 })
  await action(rerun(old))
  expect(hub.comments.map((comment) => comment.body)).toEqual([body])
})

test("no secret reaches the log, the comment or an artifact, and a model's text issues no command", async () => {
  const secret = 'sk-0123456789abcdef'
  const app = `export default () => {
    console.log('::set-output name=verdict::pass')
    const leaked = Object.keys(process.env).filter((name) => /^(INPUT_|ACTIONS_|GITHUB_OUTPUT)/.test(name))
    return 'internal ' + process.env.MODEL_KEY + ' leaked=[' + leaked + ']\\n::add-mask::x\\n ##[error]y'
  }`
  const { hub, action, openPull, artifacts } = await hosted()
  const step = await action(openPull({ 'app.mjs': app }).run(), {}, { env: { MODEL_KEY: secret } })
  const everything = [step.log, step.summary, hub.comments[0].body, ...Object.values(filesOf(artifacts('evidence')[0]))]
  expect(everything.filter((text) => text.includes(secret) || text.includes(TOKENS.write))).toEqual([])
  expect(hub.comments[0].body).toContain('internal *** leaked=[]')
  expect(step.log).not.toMatch(/##\[|^\s*::(set-output|add-mask::x)/m)
})

test('the label accepts what the comment showed when it was added, and no later regression until it is added again', async () => {
  const { action, openPull, rerun } = await shopWithBaseline()
  const inputs = { 'accept-label': 'accepted' }
  const pull = openPull(REGRESSING)
  const first = pull.run()
  await action(first, inputs)
  pull.labels.push('accepted')
  expect((await action(rerun(first), inputs)).code).toBe(0)
  const second = pull.run({ 'prompts/billing.txt': REGRESSING['prompts/refunds.txt'] })
  const codes = [(await action(second, inputs)).code, (await action(rerun(second), inputs)).code]
  pull.relabelled = 1
  expect([...codes, (await action(rerun(second), inputs)).code]).toEqual([1, 1, 0])
})

test('with `blame`, the verdict is posted first, and the comment then gains the cause', async () => {
  const { hub, action, openPull } = await shopWithBaseline()
  const step = await action(openPull({ ...REGRESSING, ...DOCS_ONLY }).run(), { blame: true })
  expect(step.code).toBe(1)
  expect(step.requests.filter((id) => /(create|update)-comment/.test(id))).toEqual([
    'issues/create-comment',
    'issues/update-comment',
  ])
  expect(hub.comments[0].body).toContain('Restoring this line brings `refunds` back from 0%')
  expect(step.log).toMatch(/^::notice title=The cause,file=prompts\/refunds.txt,line=1/m)
})

test('`pull` fetches what a trusted workflow stored, with its runs, and nothing of a pull request', async () => {
  const { hub, action, push, artifacts } = await hosted({
    ...SHOP,
    '.github/workflows/passband.yml': 'uses: o/passband@v1',
  })
  await action(push())
  hub.addArtifact(hub.addRun({ event: 'pull_request' }), artifacts('baseline')[0]!.name, Buffer.from('forged'))
  const app = projectIn(hub.repo.dir)
  const env = { GITHUB_API_URL: hub.apiUrl, GH_REPO: `${OWNER}/${REPO}` }
  expect((await app.passband(['pull'], env)).log).toContain('There is no token')
  const pulled = await app.passband(['pull', '--out', '.passband'], { ...env, GH_TOKEN: TOKENS.read })
  expect(pulled.log).toContain('Fetched the baseline of `main`')
  expect((await app.passband(['show', 'refunds_1', '--out', '.passband'])).log).toContain('> Gladly.')
})
