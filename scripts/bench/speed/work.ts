import fs from 'node:fs'
import path from 'node:path'

export interface Work {
  cases: number
  runs: number
  /** How long the target waits before it answers. */
  waitMs: number
  concurrency: number
  processes?: number
}

/** The same five checks in each tool's words. */
const CHECKS = [
  [
    { oracle: 'contains', value: 'refund' },
    { type: 'contains', value: 'refund' },
  ],
  [
    { oracle: 'contains', value: 'THANKS', ignore_case: true },
    { type: 'icontains', value: 'THANKS' },
  ],
  [
    { oracle: 'regex', pattern: '\\d+ days' },
    { type: 'regex', value: '\\d+ days' },
  ],
  [
    { oracle: 'expr', expr: 'output.startsWith("Thanks")' },
    { type: 'starts-with', value: 'Thanks' },
  ],
  [
    { oracle: 'expr', expr: 'size(output) < 200' },
    { type: 'javascript', value: 'output.length < 200' },
  ],
] as const

/** Writes one application, with a suite and a configuration for promptfoo that do the same work on it. */
export function writeWork(dir: string, { cases, runs, waitMs, concurrency, processes }: Work): void {
  const questions = Array.from({ length: cases }, (_, at) => `Can I return order ${at}?`)
  const reply = '`Thanks for asking "${question}" A refund is possible for 30 days.`'
  const wait = waitMs > 0 ? `await new Promise((resolve) => setTimeout(resolve, ${waitMs}))` : ''
  const files = {
    'app.mjs': `export async function answer(question) {\n  ${wait}\n  return ${reply}\n}\n`,
    'target.mjs': "import { answer } from './app.mjs'\nexport default ({ input }) => answer(input)\n",
    'provider.mjs': `import { answer } from './app.mjs'
export default class {
  id() { return 'app' }
  async callApi(prompt) { return { output: await answer(prompt) } }
}\n`,
    'passband.yml': JSON.stringify({
      target: { module: 'target.mjs', concurrency, processes },
      sampling_policy: { runs, max_runs: runs },
      cases: questions.map((input, at) => ({ id: `case-${at}`, input })),
      required_properties: CHECKS.map(([check], at) => ({
        id: `check-${at}`,
        severity: at < 2 ? 'blocking' : 'distributional',
        ...check,
      })),
    }),
    'promptfooconfig.json': JSON.stringify({
      prompts: ['{{question}}'],
      providers: ['file://provider.mjs'],
      defaultTest: { assert: CHECKS.map(([, check]) => check) },
      tests: questions.map((question) => ({ vars: { question } })),
      evaluateOptions: { repeat: runs, maxConcurrency: concurrency, cache: false, showProgressBar: false },
    }),
  }
  fs.mkdirSync(dir, { recursive: true })
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(dir, name), text)
}
