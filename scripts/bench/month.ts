// A month of pull requests through the bundled CLI, against a loopback model that counts its calls.
// Usage: npm run bench:month -- [--mode reuse|live]... [--pulls 60]
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import http from 'node:http'
import type { AddressInfo } from 'node:net'
import os from 'node:os'
import path from 'node:path'
import { text } from 'node:stream/consumers'
import { parseArgs } from 'node:util'
import { seededRandom } from '../../src/stats/random.ts'
import { CLI } from './bundled-cli.ts'

const { values } = parseArgs({
  options: {
    mode: { type: 'string', multiple: true, default: ['reuse', 'live'] },
    pulls: { type: 'string', default: '60' },
  },
})

const SLICES = Array.from({ length: 10 }, (_, at) => `topic${at}`)
/** Of every ten pull requests, six change only code, three one slice's prompt, and one the shared prompt. */
const KINDS = ['code', 'slice', 'code', 'code', 'slice', 'code', 'shared', 'code', 'slice', 'code'] as const
const HARM = 'Be vague.'
const WORDS =
  'order refund parcel return policy within days account please customer support delivery item store credit receipt'.split(
    ' ',
  )

const APP = `import fs from 'node:fs'
const read = (name) => fs.readFileSync(new URL('prompts/' + name + '.txt', import.meta.url), 'utf8')
export default async ({ input }) => {
  const messages = [{ role: 'system', content: read('shared') + read(input.topic) }, { role: 'user', content: input.question }]
  const response = await fetch(process.env.OPENAI_BASE_URL + '/chat/completions', {
    method: 'POST',
    headers: { 'content-type': 'application/json', authorization: 'Bearer ' + process.env.OPENAI_API_KEY },
    body: JSON.stringify({ model: 'model-2026-01-01', messages }),
  })
  return (await response.json()).choices[0].message.content
}
`

/** It passes 95% of the time, and 60% under a harmed prompt. Its replies have a hundred words. */
async function startModel() {
  const random = seededRandom('month')
  const model = { calls: 0, url: '', close: () => server.close() }
  const server = http.createServer((request, response) => {
    void text(request).then((body) => {
      model.calls++
      const filler = Array.from({ length: 100 }, () => WORDS[Math.floor(random() * WORDS.length)]).join(' ')
      const content = `${random() < (body.includes(HARM) ? 0.6 : 0.95) ? 'Gladly.' : 'Perhaps.'} ${filler}`
      const choices = [{ index: 0, message: { role: 'assistant', content }, finish_reason: 'stop' }]
      response
        .writeHead(200, { 'content-type': 'application/json' })
        .end(JSON.stringify({ model: 'model-2026-01-01', choices }))
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  model.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`
  return model
}

async function playMonth(dir: string, isLive: boolean): Promise<string> {
  const model = await startModel()
  const git = (...args: string[]): string =>
    execFileSync('git', ['-c', 'user.name=bench', '-c', 'user.email=bench@example.com', ...args], {
      cwd: dir,
      encoding: 'utf8',
    }).trim()
  function commit(files: Record<string, string>): void {
    for (const [name, content] of Object.entries(files)) fs.writeFileSync(path.join(dir, name), content)
    git('add', '.')
    git('commit', '--quiet', '--message', 'Edit')
  }
  let seed = 0
  async function passband(...args: string[]): Promise<number> {
    const env = { PATH: process.env.PATH, OPENAI_API_KEY: 'local-key', OPENAI_BASE_URL: model.url }
    const child = spawn(process.execPath, [CLI, ...args, '--seed', `${++seed}`, ...(isLive ? ['--live'] : [])], {
      cwd: dir,
      env,
      stdio: 'ignore',
    })
    const [code] = (await once(child, 'close')) as [number]
    if (code > 1) throw new Error(`passband ${args.join(' ')} ended with ${code} in ${dir}.`)
    return code
  }

  fs.mkdirSync(path.join(dir, 'prompts'), { recursive: true })
  git('init', '--quiet', '--initial-branch', 'main')
  const suite = {
    target: { module: 'app.mjs', processes: 1 },
    gateway: true,
    cases: Array.from({ length: 200 }, (_, at) => ({
      id: `c${at}`,
      slices: [SLICES[at % 10]],
      input: { topic: SLICES[at % 10], question: `Question ${at}?` },
    })),
    required_properties: [{ id: 'helps', severity: 'distributional', oracle: 'contains', value: 'Gladly' }],
  }
  const prompts = ['shared', ...SLICES].map((name) => [`prompts/${name}.txt`, `Rules of ${name}.\n`])
  commit({
    '.gitignore': '.passband\n',
    'app.mjs': APP,
    'passband.yml': JSON.stringify(suite),
    ...Object.fromEntries(prompts),
  })
  await passband('baseline')

  const counts = { harmed: 0, caught: 0, falseBlocks: 0, codeCalls: 0 }
  for (let number = 0; number < Number(values.pulls); number++) {
    const kind = KINDS[number % 10]!
    const isHarmed = number % 10 === (number % 20 < 10 ? 4 : 6)
    const [base, before] = [git('rev-parse', 'main'), model.calls]
    git('checkout', '--quiet', '-B', 'change')
    for (const push of [1, 2, 3]) {
      const prompt = `prompts/${kind === 'shared' ? kind : SLICES[Math.floor(number / 3) % 10]}.txt`
      const harms = isHarmed && push === 1
      commit(
        kind === 'code' || push === 3
          ? { 'app.mjs': `${APP}// ${number}.${push}\n` }
          : { [prompt]: `Rules ${number}.${push}. ${harms ? HARM : ''}\n` },
      )
      const code = await passband(
        'run',
        '--since',
        'main',
        '--baseline',
        '.passband/baseline.json',
        '--out',
        `.passband/pull-${number}`,
      )
      counts.harmed += Number(harms)
      counts[harms ? 'caught' : 'falseBlocks'] += code
    }
    git('checkout', '--quiet', '-B', 'main')
    await passband('baseline', '--since', base)
    if (kind === 'code') counts.codeCalls += model.calls - before
  }
  model.close()
  const kib = (file: string): number =>
    Math.round((fs.statSync(path.join(dir, '.passband', file), { throwIfNoEntry: false })?.size ?? 0) / 1024)
  const stores = `${kib('baseline-runs.jsonl.br')} / ${kib('pull-6/change-runs.jsonl.br')}`
  return `| ${isLive ? 'live' : 'reuse'} | ${model.calls} | ${counts.codeCalls} | ${counts.caught} of ${counts.harmed} | ${counts.falseBlocks} | ${stores} |`
}

console.log(
  "| Mode | Calls | Of code-only pull requests | Harm caught | Other pushes blocked | KiB of the baseline's runs / a rewrite's |\n|---|--:|--:|--:|--:|--:|",
)
for (const mode of values.mode) {
  const dir = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'passband-month-')))
  console.log(await playMonth(dir, mode === 'live'))
  fs.rmSync(dir, { recursive: true, force: true })
}
