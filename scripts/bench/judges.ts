// Replays LLMBar's recorded verdicts through `pairwise` and `calibrate`, and compares with the published figures.
// Usage: npm run bench:judges -- FOLDER [JUDGE], where FOLDER has verdicts.csv, published.csv and each subset's JSON.
import fs from 'node:fs'
import http from 'node:http'
import type { AddressInfo } from 'node:net'
import os from 'node:os'
import path from 'node:path'
import { text } from 'node:stream/consumers'
import { parse } from 'csv-parse/sync'
import { calibrate } from '../../src/commands/calibrate.ts'
import type { Calibration } from '../../src/commands/calibrate/calibration.ts'
import { loadSuite } from '../../src/suite/load-suite.ts'
import { scriptHost } from '../script-host.ts'

type Verdict = Record<'judge' | 'slice' | 'item' | 'winner' | 'winner_swapped', string>
type Published = Record<'judge' | 'slice' | 'correct' | 'correct_swapped' | 'same_both_orders' | 'items', string>
type Pair = Record<'input' | 'output_1' | 'output_2', string> & { label: number }

const [folder, onlyJudge] = process.argv.slice(2)
if (!folder || !fs.existsSync(path.join(folder, 'verdicts.csv'))) {
  console.error('Usage: npm run bench:judges -- FOLDER [JUDGE]. FOLDER holds LLMBar: see docs/benchmarks.md.')
  process.exit(2)
}
const read = (name: string): string => fs.readFileSync(path.join(folder, name), 'utf8')
const verdicts = parse<Verdict>(read('verdicts.csv'), { columns: true })
const published = parse<Published>(read('published.csv'), { columns: true }).filter(
  ({ judge }) => onlyJudge === undefined || judge === onlyJudge,
)

/** The recorded winners of the subset in hand, by item. The stand-in knows a pair only by what the prompt shows it. */
let recorded = new Map<string, Verdict>()

function answerTo(prompt: string): string {
  const [, item = '', shownFirst] = /<reply_A-\w+>\n\[(\d+)\.([12])\]/.exec(prompt) ?? []
  const winner = recorded.get(item)?.[shownFirst === '1' ? 'winner' : 'winner_swapped']
  return winner ? JSON.stringify({ reasoning: 'Recorded.', verdict: winner === shownFirst ? 'A' : 'B' }) : 'No verdict.'
}

const server = http.createServer((request, response) => {
  void text(request).then((body) => {
    const { messages } = JSON.parse(body) as { messages: { content: string }[] }
    const message = { role: 'assistant', content: answerTo(messages.at(-1)!.content) }
    response.setHeader('content-type', 'application/json')
    response.end(JSON.stringify({ choices: [{ message, finish_reason: 'stop' }] }))
  })
})
await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))

const dir = fs.mkdtempSync(path.join(os.tmpdir(), 'passband-judges-'))
const host = scriptHost(dir)
const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}/v1`
const better = { id: 'better', severity: 'distributional', oracle: 'pairwise', against: 'baseline', must: 'win' }
fs.writeFileSync(
  path.join(dir, 'passband.json'),
  JSON.stringify({
    target: { command: ['unused'] },
    models: { judge: { provider: 'openai', model: 'recorded', base_url: address, retries: 0 } },
    required_properties: [better],
    cases: [{ id: 'unused', input: '' }],
  }),
)
const suite = await loadSuite(path.join(dir, 'passband.json'), host)

async function replay({ judge, slice }: Published): Promise<Calibration> {
  recorded = new Map(verdicts.filter((row) => row.judge === judge && row.slice === slice).map((row) => [row.item, row]))
  const lines = (JSON.parse(read(`${slice}.json`)) as Pair[]).map((pair, item) => ({
    input: pair.input,
    output: `[${item}.1] ${pair.output_1}`,
    baseline: `[${item}.2] ${pair.output_2}`,
    label: pair.label === 1 ? 'pass' : 'fail',
  }))
  const labels = path.join(dir, 'labels.jsonl')
  fs.writeFileSync(labels, lines.map((line) => `${JSON.stringify(line)}\n`).join(''))
  return calibrate(suite, { out: dir, property: 'better', labels, repeats: 1 }, host)
}

const rows = []
for (const row of published) {
  const { items, position_bias: orders, length_bias: length } = await replay(row)
  const { correct, same_both_orders: same, favours } = orders!
  // The published count takes two missing verdicts for the same one. Passband never counts an error as agreement.
  const bothMissing = [...recorded.values()].filter(({ winner, winner_swapped }) => !winner && !winner_swapped).length
  const figures = [items, ...correct, same + bothMissing]
  const percent = (count: number): string => `${((100 * count) / items).toFixed(1)}%`
  rows.push({
    judge: row.judge,
    subset: row.slice,
    accuracy: percent((correct[0] + correct[1]) / 2),
    'same in both orders': percent(same),
    'no verdict in either': bothMissing,
    favours: [favours, length?.favours].filter(Boolean).join(', '),
    reproduced: figures.join() === [row.items, row.correct, row.correct_swapped, row.same_both_orders].join(),
  })
}
server.close().closeAllConnections()
fs.rmSync(dir, { recursive: true })

console.table(rows)
const reproduced = rows.filter((row) => row.reproduced).length
console.log(`${reproduced} of ${rows.length} pairs of judge and subset reproduce the published counts.`)
process.exitCode = rows.length > 0 && reproduced === rows.length ? 0 : 1
