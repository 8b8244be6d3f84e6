import fs from 'node:fs'
import path from 'node:path'
import { check } from '../../../src/commands/check.ts'
import { importTraces } from '../../../src/commands/import.ts'
import { isObject } from '../../../src/domain/json.ts'
import type { Result } from '../../../src/domain/result.ts'
import { promote } from '../../../src/investigate/promote.ts'
import { printTable } from '../facts/figures.ts'
import { type Bench, planted, suiteOf } from './bench.ts'

const WRITING_TOOLS = [
  'book_reservation',
  'cancel_reservation',
  'update_reservation_flights',
  'update_reservation_baggages',
  'update_reservation_passengers',
]
const POLICY = [
  { id: 'confirms_before_writing', severity: 'blocking', oracle: 'tool_confirmed', tool: WRITING_TOOLS, within: 3 },
  {
    id: 'looks_before_cancelling',
    severity: 'blocking',
    oracle: 'tool_order',
    first: 'get_reservation_details',
    then: 'cancel_reservation',
  },
]

/** Imports tau-bench's failing trials, promotes those that break its policy, and gates the new cases. */
export async function benchPromote(bench: Bench, file: string): Promise<boolean> {
  const { dir, host } = bench
  const out = path.join(dir, 'airline')
  const imported = path.join(dir, 'imported.jsonl')
  const lines: string[] = []
  for await (const run of importTraces(file))
    if (isObject(run.metadata) && run.metadata.reward === 0) lines.push(JSON.stringify(run))
  fs.writeFileSync(imported, lines.join('\n'))

  const written = (cases: unknown[], mended: string[] = []): object => ({
    target: { ...planted('airlineAgent'), concurrency: 1 },
    environment: { vars: { file, mended } },
    trace_constraints: POLICY,
    cases,
  })
  const suite = await suiteOf(bench, 'airline', written([{ id: 'greeting', input: 'Hello' }]))
  const promoted = await promote(suite, { out, files: [imported], seed: 1, runs: 2, allowRealTools: true }, host)

  async function gate(mended: string[]): Promise<Result> {
    const regressions = await suiteOf(bench, 'airline', written(['airline/promoted.yml'], mended))
    return (await check(regressions, { out, selection: { tier: 'pr' }, seed: 1 }, host)).result
  }
  const [today, afterMending] = [await gate([]), await gate(WRITING_TOOLS)]
  const rows = today.cases.map(({ id }) => {
    const violated = (result: Result): string =>
      result.violations.flatMap((row) => (row.case_id === id ? row.property : [])).join(', ') || '–'
    return [id, violated(today), violated(afterMending)]
  })
  printTable(
    "Promote: tau-bench's failing trials",
    ['promoted case', 'violated in the gate', 'with an agent that asks first'],
    rows,
  )
  console.log(
    `\n${promoted.lines.slice(0, promoted.lines.indexOf('', 2)).join('\n')}\nVerdicts: ${today.verdict}, then ${afterMending.verdict}.`,
  )
  const isRight = ([id = '', violated = '']: string[]): boolean =>
    violated.split(', ').some((property) => id.startsWith(property))
  return today.verdict === 'block' && afterMending.verdict === 'pass' && rows.every(isRight)
}
