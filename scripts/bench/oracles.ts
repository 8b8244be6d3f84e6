// The cost of five cheap checks on a run. Given the folder of tau-bench's trajectories, also how often each trace
// policy fires on them; --show prints those runs' evidence.
import fs from 'node:fs'
import path from 'node:path'
import type { JsonObject } from '../../src/domain/json.ts'
import type { Property } from '../../src/domain/property.ts'
import type { Run } from '../../src/domain/run.ts'
import { openChecker } from '../../src/checking/checker.ts'
import { readReply } from '../../src/traces/read-reply.ts'
import { aCase, aProperty, aSuite } from '../../fixtures/testing/samples.ts'
import { scriptHost } from '../script-host.ts'

const host = scriptHost('.')
const property = (oracle: string, options: JsonObject): Property => aProperty({ id: oracle, oracle, options })

async function speed(): Promise<void> {
  const properties = [
    property('contains', { value: 'fee' }),
    property('regex', { pattern: '€\\d+' }),
    property('equals', { path: 'output.fee', value: '{{ expected.fee }}' }),
    property('expr', { expr: 'output.fee > 0 && size(tool_calls) < 5' }),
    property('tool_order', { first: 'login', then: 'refund' }),
  ]
  const testCase = aCase({ properties, expected: { fee: 49 } })
  const checker = await openChecker(aSuite(), [testCase], host)
  const tool_calls = ['login', 'refund'].map((name) => ({ name, arguments: { id: 7 } }))
  const batch = Array.from({ length: 128 }, (_, run) => {
    const output = JSON.stringify({ text: `Run ${run}: the fee is €49.`, fee: 49 })
    return { case: testCase, run: { case_id: 'a', run, seed: run, output, tool_calls } }
  })
  for (const label of ['cold', 'warm']) {
    const before = process.cpuUsage()
    for (let count = 0; count < 80; count++) await checker.check(batch)
    const { user, system } = process.cpuUsage(before)
    console.log(`five checks, ${label}: ${((user + system) / (80 * batch.length)).toFixed(1)} µs of CPU a run`)
  }
}

async function policies(folder: string): Promise<void> {
  const text = fs.readFileSync(path.join(folder, 'gpt-4o-airline.json'), 'utf8')
  const trials = JSON.parse(text) as { reward: number; traj: JsonObject[] }[]
  const tool = [
    'book_reservation',
    'cancel_reservation',
    ...['flights', 'baggages', 'passengers'].map((part) => `update_reservation_${part}`),
  ]
  const properties = [
    property('tool_confirmed', { tool }),
    property('tool_once', { tool, failed_if: '^Error' }),
    property('no_false_success', { tool, failed_if: '^Error' }),
  ]
  const testCase = aCase({ properties })
  const checker = await openChecker(aSuite(), [testCase], host)
  const runs = trials.map(({ traj }, run): Run => ({ case_id: 'a', run, seed: 0, ...readReply({ messages: traj }) }))
  const checked = await checker.check(runs.map((run) => ({ case: testCase, run })))
  for (const { id } of properties) {
    for (const reward of [1, 0]) {
      const group = checked.filter(({ run }) => trials[run]!.reward === reward)
      const fired = group.map(({ outcomes }) => outcomes[id]!).filter(({ status }) => status !== 'pass')
      console.log(`${id}: ${fired.length} of ${group.length} runs with reward ${reward}`)
      if (process.argv.includes('--show')) for (const { observed } of fired) console.log(`  ${observed?.slice(0, 240)}`)
    }
  }
}

await speed()
const folder = process.argv.slice(2).find((argument) => !argument.startsWith('--'))
if (folder) await policies(folder)
