import fs from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { gateReplies, invariant, project } from '#testing/project'

test('passband report renders the same files again from a result, with no suite', async () => {
  const job = await gateReplies(
    { a: { output: 'wrong' }, b: { output: 'right' } },
    { required_properties: [invariant('p', 'equals', { value: 'right' })] },
  )
  const again = await project({}).passband(['report', job.out])
  expect([job.code, again.code], again.log).toEqual([1, 0])
  expect(again.log).toContain('Blocked: 1 invariant violated')
  for (const name of ['comment.md', 'junit.xml']) expect(again.read(name)).toBe(job.read(name))
  expect(again.read('report.html')).toContain('"output":"right"')

  fs.rmSync(path.join(job.out, 'runs.jsonl'))
  const alone = await project({}).passband(['report', path.join(job.out, 'result.json')])
  expect(alone.read('report.html')).toContain('the transcripts of 1 of 2 runs')
})

test('without a result it says how to get one', async () => {
  const { code, log } = await project({}).passband(['report'])
  expect(code).toBe(2)
  expect(log).toMatch(/result\.json There is no result here\.\n.*passband run/)
})
