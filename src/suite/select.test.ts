import { aCase, aSuite } from '#testing/samples'
import { expect, test } from 'vitest'
import type { SelectionRequest } from '../domain/selection.ts'
import { select } from './select.ts'

const inFile = (name: string) => ({ place: { file: `/project/${name}` } })
const SUITE = aSuite({
  cases: [
    aCase({ id: 'a', slices: ['refunds'], ...inFile('cases/café.yml') }),
    aCase({ id: 'b', slices: ['refunds', 'german'], ...inFile('cases/b.yml') }),
    aCase({
      id: 'c',
      slices: ['german'],
      paths: ['kb/**', '!kb/drafts/**', 'app/(shop)/**'],
      ...inFile('cases/c.yml'),
    }),
    aCase({ id: 'd', slices: ['smoke'], files: ['/project/docs/schema.json'] }),
    aCase({ id: 'n', slices: ['refunds'], tier: 'scheduled', ...inFile('cases/n.yml') }),
  ],
  select: [
    { paths: ['prompts/refunds/**'], slices: ['refunds'], cases: [] },
    { paths: ['./prompts/**/*.de.md'], slices: [], cases: ['c'] },
  ],
  files: ['/project/docs/seed.sh'],
  ignore: ['docs', '**/*.md', 'kb/'],
  scope: ['**', '!mobile/**'],
})

const ids = (request: Partial<SelectionRequest>, more = {}) =>
  select({ ...SUITE, ...more }, { tier: 'pr', ...request })
    .cases.map(({ id }) => id)
    .join('')
const changed = (...paths: string[]) => ({ changes: { paths } })

test.each([
  ['passband.yml', 'abcd'],
  ['cases/b.yml', 'b'],
  ['cases/n.yml', 'n'],
  ['cases/cafe\u0301.yml', 'a'],
  ['.\\cases\\b.yml', 'b'],
  ['/project/cases/../cases/b.yml', 'b'],
  ['./prompts/refunds/system.md', 'ab'],
  ['prompts/refunds/system.de.md', 'abc'],
  ['kb/.index', 'c'],
  ['kb/drafts/fees.txt', ''],
  ['app/(shop)/page.tsx', 'c'],
  ['docs/schema.json', 'd'],
  ['docs/seed.sh', 'abcd'],
  ['docs/guide/start.txt', ''],
  ['docs-site/build.ts', 'abcd'],
  ['README.md', ''],
  ['mobile/app.kt', ''],
  ['src/router.ts', 'abcd'],
])('a change of %s selects "%s"', (path, expected) => {
  expect(ids(changed(path))).toBe(expected)
})

test('an unknown list selects everything, and an empty one nothing', () => {
  expect([ids({ changes: { unknown: 'cut short' } }), ids(changed())]).toEqual(['abcd', ''])
})

test('a scheduled case runs on a schedule, when it is named or pending, and when its own file changed', () => {
  const inline = { cases: [aCase({ id: 'n', tier: 'scheduled' })] }
  expect(ids({})).toBe('abcd')
  expect(ids({ tier: 'scheduled' })).toBe('abcdn')
  expect(ids({ slices: ['refunds'], cases: ['d'] })).toBe('abdn')
  expect(ids({ ...changed(), pending: ['n', 'gone'] })).toBe('n')
  expect(ids(changed('passband.yml'), inline)).toBe('n')
})

test('a change adds the `always` slices and fills those with floors; naming a case adds nothing', () => {
  const more = { always: ['smoke'], gate: { ...SUITE.gate, floors: { german: 0.9, refunds: 0.9 } } }
  expect(ids(changed('README.md'), more)).toBe('d')
  expect(ids(changed('cases/café.yml'), more)).toBe('abcd')
  expect(ids({ cases: ['a'] }, more)).toBe('a')
})

test('the reasons say which path selected what', () => {
  const prompts = Array.from({ length: 7 }, (_, i) => `prompts/refunds/${i}.txt`)
  expect(select(SUITE, { tier: 'pr', ...changed(...prompts, 'README.md', 'mobile/a') }).reasons).toEqual([
    { rule: 'select', paths: prompts.slice(0, 5), path_count: 7, slices: ['refunds'], cases: 2 },
    { rule: 'ignored', paths: ['README.md'], path_count: 1, slices: [], cases: 0 },
    { rule: 'out_of_scope', paths: ['mobile/a'], path_count: 1, slices: [], cases: 0 },
    { rule: 'scheduled_tier', paths: [], path_count: 0, slices: [], cases: 1 },
  ])
})

test('an unknown case or slice is refused', () => {
  expect(() => ids({ cases: ['constructor'], slices: ['refund'] })).toThrow(
    /no case `constructor`.*no slice `refund`.*Did you mean `refunds`/s,
  )
})
