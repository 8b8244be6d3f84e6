import { expect, test } from 'vitest'
import { checkRuns, forbidden, outputs, required, statuses } from '#testing/checks'
import { folder, jsonLines } from '#testing/files'
import { testHost } from '#testing/host'
import { invariant, project } from '#testing/project'
import { listen, sendJson } from '#testing/server'

/** An endpoint whose texts are their own vectors, such as "3 4". */
async function embeddings() {
  const asked: string[] = []
  const url = await listen((body, response) => {
    const [text] = JSON.parse(body).input
    asked.push(text)
    sendJson(response, { data: [{ embedding: text.split(' ').map(Number) }], usage: { prompt_tokens: 1000 } })
  })
  const spec = { provider: 'openai' as const, model: 'e', base_url: url, price: { input: 1, output: 0 } }
  return { asked, models: { embeddings: spec } }
}

test('each run is held against the nearest reference, which is embedded once', async () => {
  const { models, asked } = await embeddings()
  const property = required('similar', { reference: ['1 0', '-1 0'], min: 0.8 })
  const { runs } = await checkRuns([property], outputs('4 3', '3 4', '-9 0', ''), { suite: { models } })
  expect(runs.map(({ outcomes }) => outcomes.p!.status)).toEqual(['pass', 'fail', 'pass', 'fail'])
  expect(runs[1]).toMatchObject({
    outcomes: { p: { evidence: 'The similarity to the reference is 0.6, which is below 0.8.' } },
    check_usage: { cost_usd: 0.001 },
  })
  expect(asked).toHaveLength(5)
})

test('vectors that cannot be compared are an error, even when negated', async () => {
  const { models } = await embeddings()
  const property = forbidden('similar', { reference: '1 0', min: 0.8 })
  expect(await statuses(property, outputs('0 0', '1', 'words'), { suite: { models } })).toBe('error error error')
})

test('the mean is taken over the runs of a case, in a job and in a calibration', async () => {
  const { models } = await embeddings()
  const replies = { near: ['1 0', '3 4'], far: ['4 3', '3 4'] }
  const app = project({
    'passband.yml': {
      target: { recorded: 'runs.jsonl' },
      models,
      cases: [
        { id: 'near', input: 1 },
        { id: 'far', input: 1 },
      ],
      required_properties: [invariant('on_topic', 'similar', { reference: '1 0', min: 0.78, over: 'mean' })],
    },
    'runs.jsonl': jsonLines(
      Object.entries(replies).flatMap(([id, all]) => all.map((output) => ({ case_id: id, output }))),
    ),
    'labels.json': [
      { runs: replies.near, label: 'pass' },
      { runs: replies.far, label: 'fail' },
    ],
  })
  expect((await app.passband(['run'])).result.violations.map((row) => row.case_id)).toEqual(['far'])
  const calibrated = await app.passband(['calibrate', 'on_topic', '--labels', 'labels.json'])
  expect(JSON.parse(calibrated.read('calibration.json'))).toMatchObject({
    agreement: 1,
    threshold: { best: 0.75, error: 0 },
  })
})

test('a local model without its package is refused before any run', async () => {
  const dir = folder()
  const suite = { dir, models: { embeddings: { provider: 'local' as const, model: 'e' } } }
  const checking = checkRuns([required('similar', { reference: 'x', min: 0.5 })], [], {
    suite,
    host: testHost({ cwd: dir }),
  })
  await expect(checking).rejects.toThrow('npm install --save-dev @huggingface/transformers')
})
