import { expect, test } from 'vitest'
import { project, rated, sliceOf } from '#testing/project'
import { listen, sendJson } from '#testing/server'

const app = (ending = '') => `
export default async () => {
  const body = JSON.stringify({ model: 'm', messages: [{ role: 'user', content: 'Well?' }] })
  const response = await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', { method: 'POST', body })
  return (await response.json()).choices[0].message.content + '${ending}'
}`

test('replayed rates are compared within one recording only, and are never topped up', async () => {
  let content = 'yes'
  const url = await listen((_, response) => sendJson(response, { choices: [{ message: { content } }] }))
  const suite = project({
    'app.mjs': app(),
    'passband.yml': {
      target: { module: 'app.mjs' },
      environment: { mode: 'replay', recording: 'recording.json' },
      required_properties: [rated('agrees', 'equals', { value: 'yes' })],
      cases: ['a', 'b'].map((id) => ({ id, input: id })),
    },
  })
  const record = (more: string[] = []) => suite.passband(['run', '--record', ...more], { OPENAI_BASE_URL: url })
  await record()
  const { asBaseline } = await suite.passband(['baseline'])

  suite.write({ 'app.mjs': app('!') })
  const broken = await suite.passband(['run', ...asBaseline])
  expect([broken.code, broken.result.runs, sliceOf(broken.result, 'all').status], broken.log).toEqual([
    1,
    4,
    'regressed',
  ])

  suite.write({ 'app.mjs': app() })
  content = 'no'
  for (const job of [await record(asBaseline), await suite.passband(['run', ...asBaseline])]) {
    expect([job.code, sliceOf(job.result, 'all').status], job.log).toEqual([0, 'not_compared'])
  }
  const { read } = await suite.passband(['run', ...asBaseline])
  expect(read('comment.md').split('<details')[0]).toContain('compared only with those of the same recording')
})
