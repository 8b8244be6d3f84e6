import path from 'node:path'
import type { Result } from '../../../src/domain/result.ts'
import { fivePointRule } from './five-point-rule.ts'
import { BASELINE_SEED, PULL_REQUESTS, type PullRequest } from './pull-requests.ts'
import { readJob } from './read-job.ts'
import type { Workspace } from './workspace.ts'

const points = (share: number): string => `${share > 0 ? '+' : ''}${(share * 100).toFixed(1)}`
const row = (...cells: (string | number)[]): void => console.log(`| ${cells.join(' | ')} |`)

function baselineStep({ step }: Workspace): Promise<string> {
  return step({ name: 'baseline', args: ['baseline', '--seed', String(BASELINE_SEED)] })
}

/** Gates one pull request, and returns the folder of its output. */
export async function gateStep(workspace: Workspace, { name, seed, edit }: PullRequest): Promise<string> {
  const baseline = path.join(await baselineStep(workspace), 'baseline.json')
  return workspace.step({
    name,
    edit,
    args: ['run', '--since', 'main', '--baseline', baseline, '--seed', String(seed)],
  })
}

function printBaseline({ cases, runs, spent, errors, slices, properties }: Result): void {
  console.log(`Baseline: ${cases.length} cases, ${runs} runs, ${spent.calls} calls, ${errors} errors\n`)
  for (const { slice, passed, runs: made } of slices.filter(({ property }) => property === '*'))
    console.log(`- slice ${slice}: ${passed} of ${made} passed`)
  for (const { id, failed, runs: made } of properties) console.log(`- property ${id}: ${made - failed} of ${made} held`)
}

function causesOf({ slices, violations }: Result): string {
  const names = [
    ...violations.filter(({ blocks }) => blocks).map(({ property }) => property),
    ...slices.filter(({ blocks }) => blocks).map(({ slice }) => slice),
  ]
  return names.length === 0 ? '' : ` (${[...new Set(names)].join(', ')})`
}

/** Stores a baseline and gates each pull request against it. */
export async function gateStage(workspace: Workspace): Promise<void> {
  printBaseline(readJob(await baselineStep(workspace)).result)

  const jobs = []
  for (const pullRequest of PULL_REQUESTS) {
    const { result, runs } = readJob(await gateStep(workspace, pullRequest))
    jobs.push({ ...pullRequest, result, rule: fivePointRule(result, runs) })
  }

  console.log()
  row('pull request', 'Passband', 'runs', 'calls', 'five-point rule', 'its worst slice, in points')
  row('---', '---', '--:', '--:', '---', '---')
  for (const { name, result, rule } of jobs) {
    const verdict = result.verdict + causesOf(result)
    row(
      name,
      verdict,
      result.runs,
      result.spent.calls,
      rule.blocks ? 'block' : 'pass',
      `${rule.slice} ${points(rule.change)}`,
    )
  }
  console.log()
  for (const harmful of [false, true]) {
    const some = jobs.filter((job) => job.harmful === harmful)
    const gate = some.filter(({ result }) => result.verdict === 'block').length
    const rule = some.filter((job) => job.rule.blocks).length
    console.log(
      `Of ${some.length} ${harmful ? 'harmful' : 'harmless'} changes, Passband blocked ${gate} and the five-point rule ${rule}.`,
    )
  }
}
