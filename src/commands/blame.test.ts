import { expect, test } from 'vitest'
import { invariant, rated, versioned } from '#testing/project'

const RULES = [
  'Greet the customer first.',
  'Name the refund period.',
  'Never guess an amount.',
  'Offer some more help.',
]
const prompt = (rules: string[]) => ({ 'prompt.txt': `${rules.join('\n')}\n` })
const reworded = RULES.map((rule) => `${rule} Always.`)

/** `passes` is an expression over `has(word)`, and the case's number `n`. */
const shop = (passes: string, more = {}, files = {}) =>
  versioned({
    ...prompt(RULES),
    'app.mjs': `import fs from 'node:fs'
      const has = (word) => fs.readFileSync(new URL('prompt.txt', import.meta.url), 'utf8').includes(word)
      export default ({ input: n }) => (${passes}) ? 'fine' : 'secret'`,
    'passband.yml': {
      target: { module: 'app.mjs', processes: 1 },
      cases: Array.from({ length: 8 }, (_, n) => ({ id: `c${n}`, slices: ['refunds'], input: n })),
      required_properties: [rated('ok', 'contains', { value: 'fine' })],
      ...more,
    },
    ...files,
  })

async function blamed(app: ReturnType<typeof shop>, ...flags: string[]) {
  const job = await app.passband(['blame', '--since', 'main', '--seed', '1', '--out', '.passband', ...flags])
  return { ...job, ...JSON.parse(job.read('blame.json')) }
}

test('it names one line of a hunk, uncommitted, and leaves the repository as it was', async () => {
  const app = shop("has('period')")
  app.write(prompt(reworded.toSpliced(1, 1)))
  const before = [app.git('status', '--porcelain'), app.git('for-each-ref')]
  const job = await blamed(app)
  expect(job.causes).toMatchObject([{ file: 'prompt.txt', line: 2, removed: RULES[1], added: '' }])
  expect(job.read('comment.md')).toMatch(/Restoring this line brings `refunds` back from 0% \(0\/8\) to 100%/)
  expect([app.git('status', '--porcelain'), app.git('for-each-ref')]).toEqual(before)
})

test.each([
  ['either', "has('period') || has('Offer')"],
  ['all', "has('period') && has('Offer')"],
])('it finds two causes, of which %s must be restored', async (together, passes) => {
  const app = shop(passes)
  app.propose(prompt([reworded[0]!, 'Keep it short.', reworded[2]!, 'Say goodbye.']))
  expect((await blamed(app)).causes).toMatchObject([
    { line: 2, together },
    { line: 4, together },
  ])
})

test('it finds the commit of a violation, past commits that do not run', async () => {
  const app = shop("has('period')", { forbidden_properties: [invariant('leak', 'contains', { value: 'secret' })] })
  const code = app.read('app.mjs')
  app.propose({ 'notes.txt': '1' })
  for (const text of ['(', '((', code]) app.commit({ 'app.mjs': text })
  const culprit = app.commit(prompt(RULES.toSpliced(1, 1)))
  app.commit({ 'notes.txt': '2' })
  expect((await blamed(app)).causes).toMatchObject([{ commit: culprit, file: 'prompt.txt', of: 'leak' }])
})

test('a fall that the files did not cause has no cause', async () => {
  const app = shop('!process.env.DRIFT', { gate: { recheck: false } })
  await app.passband(['baseline', '--out', '.passband'])
  app.propose(prompt(reworded))
  const job = await app.passband(['blame', '--since', 'main', '--out', '.passband'], { DRIFT: '1' })
  expect(JSON.parse(job.read('blame.json'))).toMatchObject({ causes: [], ended: 'not_reproduced' })
})

test('it keeps to the budget, says so, and refuses an unknown ref', async () => {
  const app = shop("has('period')", { budget: { runs: 250 } })
  app.propose(prompt(reworded.toSpliced(1, 1)))
  const job = await blamed(app)
  expect(job).toMatchObject({ code: 3, ended: 'budget', runs: 10 })
  expect((await app.passband(['blame', '--since', 'mian'])).code).toBe(2)
})
