import { expect, test } from 'vitest'
import { invariant, project, rated, versioned } from '#testing/project'

const FILES = {
  'app.mjs': `export default ({ input, run }) => ({
    output: (input + run) % 10 < Number(process.env.TENTHS) ? 'fine <b>' : 'poor',
    usage: { cost_usd: Number(process.env.TENTHS) / 1000 },
  })`,
  'passband.yml': {
    target: { module: 'app.mjs', processes: 1, env: { TENTHS: '6' } },
    variants: { today: null, small: { target: { env: { TENTHS: '1' } } }, broken: { target: { module: 'none.mjs' } } },
    cases: Array.from({ length: 20 }, (_, input) => ({ id: `c${input}`, input })),
    required_properties: [rated('ok', 'contains', { value: 'fine' })],
    forbidden_properties: [invariant('poor', 'contains', { value: 'poor' })],
  },
}
const sidesOf = (job: { read(name: string): string }) => JSON.parse(job.read('comparison.json')).sides
const statuses = (job: { read(name: string): string }) =>
  sidesOf(job).map((side: any) => [side.name, side.slices[0].status])

test('a side that is clearly worse stops early, and an equal one is too close to call', async () => {
  const job = await versioned(FILES).passband(['compare', 'today', 'small', 'main'])
  expect(job.code, job.log).toBe(0)
  expect(sidesOf(job)).toMatchObject([
    { runs: 200, violations: { poor: 80 } },
    { runs: 40, metrics: { cost_usd: { difference: { status: 'lower' } } } },
    { runs: 200, flipped: [] },
  ])
  expect(job.read('comparison.md')).toMatch(/`small` is worse than `today`: −50 .*\n.*`main` and `today` are too close/)
  expect(job.read('comparison.html')).toMatch(/Quality against cost.*fine &lt;b>/s)
})

test.each([
  ['smal', 'The variants are `today`'],
  ['broken', 'passband.yml:'],
  ['gone.csv', 'does not exist'],
])('the side %s is refused before any run', async (side, message) => {
  const job = await project(FILES).passband(['compare', 'today', side])
  expect([job.code, job.has('comparison.json'), job.has('unfinished.jsonl')]).toEqual([2, false, false])
  expect(job.log).toContain(message)
})

test('a comparison that its budget ended is resumed, and no other command takes its runs', async () => {
  const app = project({ ...FILES, 'passband.yml': { ...FILES['passband.yml'], budget: { runs: 250 } } })
  const args = ['compare', 'today', '.', '--out', 'out']
  expect((await app.passband(args)).log).toContain('The budget ended')
  expect((await app.passband(['compare', 'today', 'small', '--out', 'out', '--resume'])).code).toBe(2)
  expect(sidesOf(await app.passband([...args, '--resume']))).toMatchObject([{ runs: 200 }, { runs: 200 }])
})

test("a job's own runs stand against another job's, or against the working tree", async () => {
  const app = project(FILES)
  await app.passband(['run', '--out', 'old'])
  app.write({ 'app.mjs': "export default () => 'fine'" })
  await app.passband(['run', '--out', 'new'])
  expect(statuses(await app.passband(['compare', 'old', 'new/runs.jsonl']))[1]).toEqual(['new/runs.jsonl', 'improved'])
  expect(statuses(await app.passband(['compare', 'old', '.']))[1]).toEqual(['.', 'improved'])
})

test("tables, JUnit and promptfoo's output need no suite", async () => {
  const ids = Array.from({ length: 30 }, (_, n) => `t${n}`)
  const results = ['big', 'tiny'].flatMap((id, promptIdx) =>
    ids.map((q) => ({ testIdx: 0, promptIdx, provider: { id }, testCase: { vars: { q } }, success: id === 'big' })),
  )
  const app = project({
    'a.csv': `\uFEFFCase;Passed\r\n${ids.map((id) => `s::${id};TRUE`).join('\r\n')}`,
    'b.xml': `<testsuite name="s">${ids.map((id) => `<testcase name="${id}"><failure/></testcase>`).join('')}</testsuite>`,
    'c.json': JSON.stringify({ results: { version: 3, results } }, null, 2),
    'd.csv': 'case,passed\nq,maybe\n',
  })
  expect(statuses(await app.passband(['compare', 'a.csv', 'b.xml']))[1]).toEqual(['b.xml', 'regressed'])
  expect(statuses(await app.passband(['compare', 'c.json']))[1]).toEqual(['c.json: tiny #2', 'regressed'])
  expect((await app.passband(['compare', 'a.csv', 'c.json'])).log).toContain('no case in common')
  expect((await app.passband(['compare', 'a.csv', 'd.csv'])).log).toMatch(/d\.csv:2.*neither true nor false/)
})
