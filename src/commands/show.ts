import fs from 'node:fs'
import path from 'node:path'
import { readBaseline } from '../baseline/baseline-file.ts'
import { readStoredRuns, runsFileOf } from '../baseline/run-store.ts'
import { groupBy } from '../domain/group-by.ts'
import { asText, jsonText } from '../domain/json.ts'
import { UsageError } from '../domain/problem.ts'
import { type CheckedRun, hasFailed } from '../domain/run.ts'
import { code, formatCount, plural } from '../domain/text.ts'
import { readRecords } from '../files/read-records.ts'
import { BASE_RUNS_FILE } from '../report/html/embed-runs.ts'
import { excerptOf } from '../traces/excerpt-of.ts'
import { RUNS_FILE } from './job/out-folder.ts'

const MOST_REPLIES = 3
const MOST_CASES = 5
const MARKS = { pass: '✓', fail: '✗', error: '!' }
const WHOLE = { output: Infinity, text: Infinity, items: Infinity }

/** A case's replies on the baseline, and in the last job. With `all`, none is left out or cut short. */
export async function showCase(
  id: string,
  out: string,
  baselineFile: string | undefined,
  all: boolean,
): Promise<string> {
  const pooled = baselineFile === undefined ? undefined : readBaseline(baselineFile).cases.get(id)
  const ids = new Set(pooled?.runs.map((run) => run.id))
  let before: CheckedRun[] = []
  if (pooled && fs.existsSync(runsFileOf(baselineFile!)))
    for await (const stored of readStoredRuns(runsFileOf(baselineFile!)))
      if (ids.has(stored.id)) before.push(stored.run)
  if (before.length === 0) before = await runsIn(path.join(out, BASE_RUNS_FILE), [id])
  const last = await runsIn(path.join(out, RUNS_FILE), [id])
  if (!pooled && before.length + last.length === 0) {
    throw new UsageError({
      message: `Neither the baseline nor the last job has a run of ${code(id)}.`,
      remedy: `Make some with ${code(`passband run --case ${id}`)}, or fetch the baseline with ${code('passband pull')}.`,
    })
  }
  const input = last.find(({ given }) => given)?.given?.input
  const samples = pooled?.samples.map(
    ({ passed, output }) => `  A reply that ${passed ? 'passed' : 'failed'}: ${output}`,
  )
  return [
    input === undefined ? id : `${id}: ${asText(input)}`,
    before.length === 0 && samples
      ? ['The baseline (its runs are not here)', ...samples].join('\n')
      : block('The baseline', before, all),
    block('The last job', last, all),
  ].join('\n\n')
}

/** The replies that the job in `out` got in these cases. */
export async function lastReplies(ids: string[], out: string): Promise<string> {
  const runs = await runsIn(path.join(out, RUNS_FILE), ids.slice(0, MOST_CASES))
  const blocks = Array.from(
    groupBy(runs, (run) => run.case_id),
    ([id, own]) => block(`Replies in ${code(id)}`, own, false),
  )
  return blocks.join('\n\n')
}

async function runsIn(file: string, ids: string[]): Promise<CheckedRun[]> {
  const runs: CheckedRun[] = []
  if (!fs.existsSync(file)) return runs
  for await (const { value } of readRecords(file, { keyColumn: 'case_id' }))
    if (ids.includes(value.case_id as string) && value.outcomes) runs.push(value as unknown as CheckedRun)
  return runs
}

/** Equal runs are shown once. Failing ones come first, but one that passed is always among them. */
function block(title: string, runs: CheckedRun[], all: boolean): string {
  if (runs.length === 0) return `${title}: no runs`
  const passes = (run: CheckedRun): boolean => !hasFailed(run)
  const groups = [...groupBy(runs, (run) => jsonText(linesOf(run, all))).values()].toSorted(
    (a, b) => b.length - a.length,
  )
  const [failing, passing] = [groups.filter(([run]) => !passes(run)), groups.filter(([run]) => passes(run))]
  const shown = all
    ? [...failing, ...passing]
    : [...failing.slice(0, MOST_REPLIES - Math.min(1, passing.length)), ...passing].slice(0, MOST_REPLIES)
  const rest = groups.length - shown.length
  return [
    `${title}: ${formatCount(runs.filter(passes).length)} of ${plural(runs.length, 'run')} passed`,
    ...shown.flatMap((group) => [
      `  ${plural(group.length, 'run')}`,
      ...linesOf(group[0], all).map((text) => `    ${text.replaceAll('\n', '\n      ')}`),
    ]),
    ...(rest > 0
      ? [`  … and ${plural(rest, 'other reply', 'other replies')}: ${code('passband show CASE --all')} has them.`]
      : []),
  ].join('\n')
}

function linesOf(run: CheckedRun, all: boolean): string[] {
  const { transcript, output, tool_calls: calls = [], error } = excerptOf(run, all ? WHOLE : undefined)
  return [
    ...calls.map(
      ({ name, arguments: given, result, error: failed }) =>
        `→ ${name} ${given}${(failed ?? result) ? ` ⇒ ${failed ?? result}` : ''}`,
    ),
    ...(transcript?.map(({ role, text }) => `${role}: ${text}`) ?? (output === undefined ? [] : [`> ${output}`])),
    ...(error
      ? [`! ${error.message}`]
      : Object.entries(run.outcomes).map(
          ([id, { status, evidence }]) => `${MARKS[status]} ${id}${status === 'pass' ? '' : `: ${evidence}`}`,
        )),
  ]
}
