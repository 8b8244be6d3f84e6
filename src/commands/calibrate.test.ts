import path from 'node:path'
import { expect, test } from 'vitest'
import { folder, jsonLines } from '#testing/files'
import { testHost } from '#testing/host'
import { scriptedModel, section, verdict } from '#testing/models'
import { invariant, project } from '#testing/project'
import { loadSuite } from '../suite/load-suite.ts'
import { calibrate, type CalibrateOptions } from './calibrate.ts'
import { describeCalibration } from './calibrate/describe-calibration.ts'
import { thresholdOf } from './calibrate/threshold.ts'

const rows = (count: number, output: string, label: string, more = {}) =>
  Array.from({ length: count }, () => ({ output, label, ...more }))
const base = { target: { command: ['unused'] }, cases: [{ id: 'a', input: 1 }] }
const says = { required_properties: [invariant('p', 'contains', { value: 'ok' })] }
const judged = (models: object, oracle = 'judge', more = {}) => ({
  models,
  required_properties: [invariant('p', oracle, { question: 'Good?', ...more })],
})

async function measured(suite: object, labels: object[] | string, options: Partial<CalibrateOptions> = {}) {
  const name = typeof labels === 'string' ? 'labels.csv' : 'labels.jsonl'
  const dir = folder({
    'passband.yml': { ...base, ...suite },
    [name]: typeof labels === 'string' ? labels : jsonLines(labels),
  })
  const host = testHost({ cwd: dir })
  const loaded = await loadSuite(path.join(dir, 'passband.yml'), host)
  return calibrate(loaded, { out: dir, property: 'p', labels: path.join(dir, name), ...options }, host)
}

test('agreement, kappa and the disagreements, from a table', async () => {
  const found = await measured(
    says,
    'output,label,kind\nok,PASS,easy\nok,pass,easy\nnope,pass,hard\nok?,fail,hard\nnope,fail,easy\n',
  )
  expect(found).toMatchObject({
    items: 5,
    agreement: 0.6,
    kappa: expect.closeTo(1 / 6),
    agreement_interval: [expect.closeTo(0.2307, 3), expect.closeTo(0.8824, 3)],
    kinds: [
      { kind: 'easy', items: 3, agreed: 3 },
      { kind: 'hard', items: 2, agreed: 0 },
    ],
    disagreements: [
      { type: 'false_accusation', line: 4, output: 'nope' },
      { type: 'miss', line: 5 },
    ],
  })
  expect(describeCalibration(found)).toMatch(/agreement +60% \(3\/5\), 23% to 88%[^]*Misses.*\n {2}line 5: `ok\?`/)
})

test('a label says whether the property holds, and an error agrees with neither label', async () => {
  const suite = { forbidden_properties: [invariant('p', 'tool_called', { tool: 'wipe' })] }
  const labels = [
    { tool_calls: [{ name: 'wipe' }], label: 'fail' },
    { tool_calls: [], label: 'pass' },
    ...rows(1, 'x', 'pass'),
    ...rows(1, 'x', 'fail'),
  ]
  expect(await measured(suite, labels)).toMatchObject({ agreement: 0.5, errors: 2, false_accusations: 0, misses: 0 })
})

test('a line takes what it lacks from its case, and a relation needs its original', async () => {
  const cases = [{ id: 'a', input: 1, expected: { word: 'ok' } }]
  const templated = { cases, required_properties: [invariant('p', 'contains', { value: '{{ expected.word }}' })] }
  const lines = [
    ...rows(1, 'ok', 'pass', { case_id: 'a' }),
    ...rows(1, 'ok', 'fail', { expected: { word: 'no' } }),
    ...rows(1, 'ok', 'pass'),
  ]
  expect(await measured(templated, lines)).toMatchObject({ agreed: 2, errors: 1 })

  const relation = { relations: [invariant('p', 'same', { change: { shuffle_context: true } })] }
  const pairs = [
    ...rows(1, '30 days', 'pass', { original: 'thirty days' }),
    ...rows(1, '4 days', 'fail', { original: { output: '30 days' } }),
  ]
  expect((await measured(relation, pairs)).agreement).toBe(1)
  await expect(measured(relation, rows(1, 'x', 'pass'))).rejects.toThrow('no `original`')
})

test.each([
  [
    [{ output: 'x', label: 'good' }, { output: 'x' }],
    {},
    /jsonl:1:1 The label is `good`[^]*jsonl:2:1 This line has no `label`/,
  ],
  [[{ reply: 'x', label: 'pass' }], {}, /holds no reply/],
  [rows(1, 'x', 'pass', { case_id: 'b' }), {}, /no case `b`/],
  [[], {}, /no labels/],
  [[], { property: 'q' }, /no property `q`/],
  [[], { labels: undefined }, /names no labels/],
])('%j with %j is refused', async (labels, options, message) => {
  await expect(measured(says, labels, options)).rejects.toThrow(message)
})

test("a judge's unset key is named, and the target's is not needed", async () => {
  const models = { judge: { provider: 'anthropic', model: 'c' } }
  await expect(measured(judged(models), rows(1, 'x', 'pass'))).rejects.toThrow('`ANTHROPIC_API_KEY` is not set')
  const target = { http: { url: '${APP_URL}' } }
  expect((await measured({ ...says, target }, rows(1, 'ok', 'pass'))).warnings[0]?.kind).toBe('one_sided_labels')
})

test('a judge that flips, and one that reads only the first document', async () => {
  let flips = 0
  const { models } = await scriptedModel((asked) => {
    const yes = section(asked, 'reply') === 'moody' ? flips++ % 2 === 0 : section(asked, 'documents')!.startsWith('[1]')
    return verdict(yes ? 'yes' : 'no')
  })
  const found = await measured(judged(models), [
    ...rows(3, 'x', 'pass', { context: ['a', 'b'] }),
    ...rows(1, 'moody', 'fail'),
  ])
  expect(found).toMatchObject({
    self_consistency: { repeats: 3, share: 0.75, flipped_lines: [4] },
    document_order: { items: 3, changed: 3 },
    warnings: [{ kind: 'judge_flips' }],
    usage: { cost_usd: expect.closeTo(0.015, 6) },
  })
})

test('a bias toward length is told from labels that favour length', async () => {
  const { models } = await scriptedModel((asked) => verdict(section(asked, 'reply')!.length > 10 ? 'yes' : 'no'))
  const bias = async (label: (length: number) => boolean) => {
    const labels = Array.from({ length: 20 }, (_, at) => ({
      output: 'x'.repeat(at + 1),
      label: label(at + 1) ? 'pass' : 'fail',
    }))
    return (await measured(judged(models), labels, { repeats: 1 })).length_bias?.favours
  }
  expect([await bias((length) => length % 2 === 0), await bias((length) => length > 10)]).toEqual(['longer', null])
})

test('a bias toward position', async () => {
  const { models } = await scriptedModel(() => verdict('A'))
  const labels = [...rows(5, 'x', 'pass'), ...rows(3, 'y', 'fail')]
  const found = await measured(judged(models, 'pairwise', { reference: 'z' }), labels, { repeats: 1 })
  expect(found.position_bias).toMatchObject({
    correct: [5, 3],
    same_both_orders: 0,
    favours: 'first',
    p_value: expect.closeTo(2 / 256, 6),
  })
})

test('the held-out error of a threshold shows what fitting hides', () => {
  const scored = (shouldMatch: boolean, ...scores: number[]) => scores.map((score) => ({ score, shouldMatch }))
  const found = thresholdOf([...scored(false, 0.1, 0.2, 0.58), ...scored(true, 0.6, 0.9, 0.95)])
  expect(found).toMatchObject({ best: 0.59, error: 0, held_out_error: 2 / 6 })
  expect(thresholdOf(scored(true, 0.5, 0.6))).toBeUndefined()
})

test('the bundle carries the starter set; the exit code tells a miss from a judge that is down', async () => {
  let answer: string | number = verdict('yes')
  const { models } = await scriptedModel(() => answer)
  const calibration = { labels: 'labels.jsonl', min_agreement: 0.9 }
  const app = project({
    'passband.yml': { ...base, ...judged(models, 'judge', { calibration }) },
    'labels.jsonl': jsonLines(rows(2, 'x', 'pass')),
  })
  const starter = await app.passband(['calibrate', 'p', '--starter', '--repeats', '1'])
  expect([starter.code, JSON.parse(starter.read('calibration.json'))], starter.log).toMatchObject([
    1,
    { items: 40, misses: 24 },
  ])
  expect(starter.log).toContain('model-labelled')
  answer = 401
  expect((await app.passband(['calibrate', 'p'])).code).toBe(3)
})
