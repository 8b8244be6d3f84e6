import { randomUUID } from 'node:crypto'
import { createEmulator } from 'emulate'
import { expect, onTestFinished, test } from 'vitest'
import { hosted } from '#testing/github/shop'
import { TOKENS } from '#testing/github/state'
import { testHost } from '#testing/host'
import { createGitHub, type GitHub } from '../client.ts'
import { findComment, type Thread } from './find-comment.ts'
import { type Stamp, stamped, stampOf } from './stamp.ts'
import { writeComment } from './write-comment.ts'

const STAMP: Stamp = { run_id: 1, run_attempt: 1, commit: 'abc', attempt: 1, violations: [] }

async function post(github: GitHub, thread: Thread, text: string) {
  return writeComment(github, thread, stamped(thread.gate, STAMP, text), await findComment(github, thread))
}

test('a stamp survives any case id, and shrinks to keep the comment under the limit', () => {
  const violation = (case_id: string) => ({ attempt: 1, case_id, property: 'p', failed: 1, runs: 1 })
  const odd = { ...STAMP, violations: [violation('--> @someone')] }
  expect(stamped('gate', odd, 'Text')).toMatch(/^<!-- passband:gate [\w+/=]+ -->\nText$/)
  expect(stampOf('gate', stamped('gate', odd, 'Text'))).toEqual(odd)
  expect(stampOf('gate', '<!-- passband:gate edited -->')).toBeUndefined()

  const many = { ...STAMP, violations: Array.from({ length: 500 }, () => violation(randomUUID())) }
  const body = stamped('gate', many, 'x'.repeat(65_000))
  expect(body.length).toBeLessThan(65_536)
  expect(stampOf('gate', body)?.violations[0]).toEqual(many.violations[0])
})

test.each([TOKENS.write, TOKENS.person, TOKENS.app])('%s finds its own comment among copies', async (token) => {
  const { hub, client, openPull } = await hosted({})
  const thread = { gate: 'gate', pullNumber: openPull({}).number }
  hub.addComment(1, 'passer-by', stamped('gate', STAMP, 'Pasted'))
  hub.addComment(1, 'github-actions[bot]', `> ${stamped('gate', STAMP, 'Quoted')}`)
  hub.addComment(1, 'summariser[bot]', stamped('gate', STAMP, 'Echoed'))
  await post(client(token), thread, 'First')
  await post(client(token), thread, 'Second')
  expect(hub.comments.map(({ body }) => body.split('\n')[1])).toEqual(['Pasted', 'Quoted', 'Echoed', 'Second'])
})

test('a pasted copy does not stop the comment where nothing says who the token is', async () => {
  const { hub, client, openPull } = await hosted({})
  const thread = { gate: 'gate', pullNumber: openPull({}).number }
  hub.addComment(1, 'summariser[bot]', stamped('gate', STAMP, 'Echoed'))
  hub.faults.set('graphql/viewer', { status: 404 })
  await post(client(), thread, 'Own')
  expect(hub.comments.map(({ body }) => body.split('\n')[1])).toEqual(['Echoed', 'Own'])
})

test('a comment that was deleted meanwhile is posted anew, and so is one that a 5xx lost', async () => {
  const { hub, client, openPull } = await hosted({})
  const thread = { gate: 'gate', pullNumber: openPull({}).number }
  hub.faults.set('issues/create-comment', { status: 502, times: 1 })
  await writeComment(client(), thread, 'Text', { id: 1, url: '' })
  expect(hub.comments.map(({ body }) => body)).toEqual(['Text'])
})

test('a GitHub emulator that others wrote also ends up with one comment a gate', async () => {
  const seed = { tokens: { secret: { login: 'maintainer' } }, github: { users: [{ login: 'maintainer' }] } }
  const emulator = await createEmulator({ service: 'github', hostname: '127.0.0.1', port: 0, seed })
  onTestFinished(() => emulator.close())
  const apiUrl = `http://127.0.0.1:${new URL(emulator.url).port}`
  const repo = { owner: 'maintainer', repo: 'shop' }
  const github = createGitHub({ token: 'secret', apiUrl, repo, fetch }, testHost())
  const { api } = github
  await api.repos.createForAuthenticatedUser({ name: repo.repo, auto_init: true })
  const { data: main } = await api.git.getRef({ ...repo, ref: 'heads/main' })
  await api.git.createRef({ ...repo, ref: 'refs/heads/change', sha: main.object.sha })
  const { data: pull } = await api.pulls.create({ ...repo, title: 'Change', head: 'change', base: 'main' })
  const onPull = { ...repo, issue_number: pull.number }
  for (let count = 0; count < 101; count++) await api.issues.createComment({ ...onPull, body: 'Hm.' })

  const url = await post(github, { gate: 'one', pullNumber: pull.number }, 'Blocked')
  await post(github, { gate: 'two', pullNumber: pull.number }, 'Other')
  expect(await post(github, { gate: 'one', pullNumber: pull.number }, 'Passed')).toBe(url)
  const comments = await api.paginate(api.issues.listComments, { ...onPull, per_page: 100 })
  expect(comments.slice(101).map(({ body }) => body?.split('\n')[1])).toEqual(['Passed', 'Other'])
})
