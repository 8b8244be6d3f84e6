import { expect, test } from 'vitest'
import { invariant, project } from '#testing/project'

test.each([
  [{}, false],
  [{ CI: 'true' }, false],
  [{ FORCE_COLOR: '0' }, false],
  [{ FORCE_COLOR: '1' }, true],
])('with %j, colour in a pipe is %s', async (env, coloured) => {
  const job = await project({
    'passband.yml': {
      target: { module: 'app.mjs' },
      cases: [{ id: 'a', input: 1 }],
      required_properties: [invariant('sound', 'equals', { value: true })],
    },
    'app.mjs': 'export default () => false',
  }).passband(['run'], env)
  expect([job.code, job.log.includes('\u001B[')]).toEqual([1, coloured])
})
