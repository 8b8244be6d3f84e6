import { execSync } from 'node:child_process'
import fs from 'node:fs'
import path from 'node:path'
import { beforeAll, expect, test } from 'vitest'
import { jsonLines, ROOT, writeFiles } from '#testing/files'
import { invariant, project, violationsOf } from '#testing/project'

const VERSION = '4.3.2'
const INSTALLED = path.join(ROOT, '.cache', `transformers-${VERSION}`)
const REFERENCE = 'Every kettle comes with a warranty of two years.'

beforeAll(() => {
  if (fs.existsSync(path.join(INSTALLED, 'node_modules', '.package-lock.json'))) return
  writeFiles(INSTALLED, { 'package.json': { private: true } })
  // The runtime's install script only fetches GPU libraries.
  execSync(`npm install --ignore-scripts --no-audit --no-fund --save-exact @huggingface/transformers@${VERSION}`, {
    cwd: INSTALLED,
    stdio: 'pipe',
  })
})

function kettleShop(replies: Record<string, string>, model = 'Xenova/all-MiniLM-L6-v2') {
  const app = project({
    'passband.yml': {
      target: { recorded: 'runs.jsonl' },
      models: { embeddings: { provider: 'local', model } },
      cases: Object.keys(replies).map((id) => ({ id, input: 'How long is it covered?', context: [REFERENCE] })),
      required_properties: [
        invariant('near', 'similar', { reference: REFERENCE, min: 0.8 }),
        invariant('facts', 'grounded'),
      ],
    },
    'runs.jsonl': jsonLines(Object.entries(replies).map(([id, output]) => ({ case_id: id, output }))),
  })
  fs.symlinkSync(path.join(INSTALLED, 'node_modules'), path.join(app.dir, 'node_modules'), 'junction')
  const env = { ...(process.env as Record<string, string>), HF_HOME: path.join(INSTALLED, 'models') }
  return { ...app, passband: (args: string[]) => app.passband(args, env) }
}

test('similarity is only a filter: a wrong number passes it, and fails `grounded`', async () => {
  const job = await kettleShop({
    reworded: 'Your kettle is under warranty for 24 months.',
    wrong: 'Every kettle comes with a warranty of three years.',
    astray: 'Our shop is closed on public holidays.',
  }).passband(['run'])
  expect(violationsOf(job.result), job.log).toEqual(['astray:near', 'wrong:facts'])
  const score = (id: string) =>
    Number(/is ([\d.]+)/.exec(job.runs().find((run) => run.case_id === id).outcomes.near.evidence)![1])
  expect(score('wrong')).toBeGreaterThan(score('reworded'))
})

test('calibration finds a threshold between replies on and off the subject', async () => {
  const app = kettleShop({ a: REFERENCE })
  const on = [
    'The kettle is guaranteed for two years.',
    'Kettles have a 2-year warranty.',
    'We cover your kettle for 24 months.',
  ]
  const off = ['Delivery takes a week.', 'I cannot help with that.', 'Try our new toaster.']
  app.write({
    'labels.jsonl': jsonLines(
      [...on, ...off].map((output) => ({ output, label: on.includes(output) ? 'pass' : 'fail' })),
    ),
  })
  const job = await app.passband(['calibrate', 'near', '--labels', 'labels.jsonl'])
  expect(JSON.parse(job.read('calibration.json')).threshold.error, job.log).toBe(0)
})

test('a folder that holds no usable model is refused', async () => {
  const app = kettleShop({ a: REFERENCE }, './model')
  app.write({ 'model/config.json': {} })
  const job = await app.passband(['run'])
  expect([job.code, job.log]).toEqual([2, expect.stringContaining('could not be loaded')])
})
