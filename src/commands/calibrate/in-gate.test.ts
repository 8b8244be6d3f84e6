import { expect, test } from 'vitest'
import { jsonLines } from '#testing/files'
import { type Asked, scriptedModel, section, verdict } from '#testing/models'
import { project, rated } from '#testing/project'

const LABELS = [
  { output: 'labelled good', label: 'pass' },
  { output: 'labelled bad', label: 'fail' },
]
const isLabel = (asked: Asked) => section(asked, 'reply')!.startsWith('labelled')
const kinds = (notices: { kind: string }[]) => notices.map(({ kind }) => kind)
const byRubric = (asked: Asked) =>
  verdict(asked.system.includes('lenient') || section(asked, 'reply')!.includes('good') ? 'yes' : 'no')

async function judgedApp(answer: Parameters<typeof scriptedModel>[0] = byRubric, more = {}) {
  const { asked, spec } = await scriptedModel(answer)
  const calibration = { labels: 'labels.jsonl', min_agreement: 0.9 }
  const suite = (model = {}) => ({
    target: { recorded: 'runs.jsonl' },
    models: { judge: { ...spec, ...model } },
    cases: [{ id: 'a', input: 1 }],
    required_properties: [rated('good', 'judge', { rubric: 'rubric.md', calibration, ...more })],
  })
  const app = project({
    'passband.yml': suite(),
    'rubric.md': 'Is it fine?',
    'labels.jsonl': jsonLines(LABELS),
    'runs.jsonl': jsonLines([
      { case_id: 'a', output: 'good', usage: { input_tokens: 0, output_tokens: 0, cost_usd: 0 } },
    ]),
  })
  async function job(...args: string[]) {
    const done = await app.passband(args)
    return { ...done, labelCalls: asked.splice(0).filter(isLabel).length }
  }
  return { ...app, suite, job }
}

test('a calibration is rerun when the labels or the judge change, and only then', async () => {
  const app = await judgedApp()
  const base = await app.job('baseline')
  expect([base.code, base.labelCalls, base.result.spent.cost_usd], base.log).toEqual([0, 2, 0.003])
  expect((await app.job('run', ...base.asBaseline)).labelCalls).toBe(0)

  app.write({ 'labels.jsonl': jsonLines([...LABELS, ...LABELS]) })
  expect((await app.job('run', ...base.asBaseline)).labelCalls).toBe(4)

  app.write({ 'labels.jsonl': jsonLines(LABELS), 'passband.yml': app.suite({ model: 'other-latest' }) })
  const changed = await app.job('run', ...base.asBaseline)
  expect([changed.code, changed.labelCalls, kinds(changed.result.suite_changes)]).toEqual([0, 2, ['judge_changed']])
  expect(changed.result.cases[0]!.properties.good!.status).toBe('steady')
  expect(changed.read('comment.md')).toMatch(/is now judged by `other-latest` instead of `m`/)
  expect(changed.read('comment.md')).toContain('floating alias')
})

test('a dry run counts the checks of a calibration that is due, and makes none', async () => {
  const app = await judgedApp(byRubric, { severity: 'blocking' })
  const due = await app.job('run', '--dry-run')
  expect([due.log, due.labelCalls]).toEqual([expect.stringContaining('Calibrating `good` adds 4 checks'), 0])
  const base = await app.job('baseline')
  expect(base.labelCalls).toBe(4)
  expect((await app.job('run', '--dry-run', ...base.asBaseline)).log).not.toContain('Calibrating')
})

test('a rubric that misses its labels blocks, and goes on blocking once it is merged', async () => {
  const app = await judgedApp()
  const base = await app.job('baseline')
  app.write({ 'rubric.md': 'Be lenient.' })
  const change = await app.job('run', ...base.asBaseline)
  expect([change.code, kinds(change.result.reasons), kinds(change.result.suite_changes)]).toEqual([
    1,
    ['calibration_missed'],
    ['rubric_changed'],
  ])
  expect(change.read('comment.md')).toMatch(/agrees with 1 of 2 labels[^]*labels\.jsonl:2 miss/)
  const merged = await app.job('baseline', ...base.asBaseline)
  expect((await app.job('run', ...merged.asBaseline)).code).toBe(1)
})

test('labels that could not be checked are an error; without enforcement, a warning', async () => {
  const down = (asked: Asked) => (isLabel(asked) ? 400 : verdict('yes'))
  expect((await (await judgedApp(down)).job('run')).code).toBe(3)
  const { code, result } = await (await judgedApp(down, { enforce: false })).job('run')
  expect([code, kinds(result.warnings)]).toEqual([0, expect.arrayContaining(['calibration_missed'])])
})

test('the baseline remembers that a blocking judge flips', async () => {
  let asked = 0
  const flipping = (one: Asked) => (isLabel(one) && ++asked > 2 ? verdict('yes') : byRubric(one))
  const app = await judgedApp(flipping, { severity: 'blocking' })
  const later = await app.job('run', ...(await app.job('baseline')).asBaseline)
  expect([later.labelCalls, kinds(later.result.warnings)]).toEqual([0, expect.arrayContaining(['judge_flips'])])
})

test("a hosted judge's unset key is named before the first run", async () => {
  const app = await judgedApp(byRubric, { calibration: undefined })
  app.write({ 'passband.yml': app.suite({ base_url: undefined }) })
  const { code, log } = await app.job('run')
  expect([code, log]).toEqual([2, expect.stringContaining('`OPENAI_API_KEY` is not set')])
})

test('so is the key of a model that only scores a metric', async () => {
  const app = await judgedApp()
  const required = [rated('p', 'contains', { value: 'good' })]
  const metrics = { tone: { judge: 'Tone?' } }
  app.write({ 'passband.yml': { ...app.suite({ api_key: '${SCORE_KEY}' }), required_properties: required, metrics } })
  const { code, log } = await app.job('run')
  expect([code, log]).toEqual([2, expect.stringContaining('`SCORE_KEY` is not set')])
})
