import { expect, test } from 'vitest'
import { rated, versioned } from '#testing/project'

const replying = (text: string) => ({
  'app.mjs': `export default () => ({ output: '${text}', tool_calls: [{ name: 'look_up', arguments: {} }], usage: { cost_usd: 0.02 } })`,
})

test('the replies of both sides are shown, and the history names the commit at which a rate fell', async () => {
  const app = versioned({
    ...replying('30 days'),
    'passband.yml': {
      target: { module: 'app.mjs', processes: 1 },
      cases: ['a', 'b'].map((id) => ({ id, slices: ['refunds'], input: 'When?' })),
      required_properties: [rated('period', 'contains', { value: '30' })],
    },
  })
  const printed = async (...args: string[]) => (await app.passband([...args, '--out', '.passband'])).log
  await printed('baseline')
  const commit = app.commit(replying('No idea')).slice(0, 7)

  expect(await printed('run', '--case', 'a')).toContain('> No idea')
  expect(await printed('show', 'a')).toMatch(/20 of 20 runs passed.*look_up.*> 30 days.*✓ period.*> No idea.*✗ period/s)
  expect(await printed('show', 'c')).toContain('There is no case `c`')
  expect(await printed('baseline')).toContain(`\`refunds\` fell most at \`${commit}\``)
  expect(await printed('history')).toMatch(
    new RegExp(`100% \\$0.02.*\`refunds\` fell at \`${commit}\`, from 100% to 0%`, 's'),
  )
})
