import { check } from '../commands/check.ts'
import { recordBaseline } from '../commands/baseline.ts'
import { dryRun } from '../commands/dry-run.ts'
import type { Job } from '../commands/job.ts'
import { forgetVerdict, inOutFolder } from '../commands/job/out-folder.ts'
import type { Result } from '../domain/result.ts'
import type { Suite } from '../domain/suite.ts'
import { code, listNames, plural } from '../domain/text.ts'
import { renderTerminal } from '../report/terminal.ts'
import type { Invocation } from './command.ts'
import { describeProblems, shortPath } from './describe-problems.ts'
import type { JobFlags } from './job-flags.ts'
import { jobOptions } from './job-options.ts'

const MOST_CASES_LISTED = 50

/** `run` and `baseline`: whole, as a shard, or only projected. */
export async function runFromFlags(kind: Result['job'], invocation: Invocation<JobFlags>): Promise<number> {
  const { flags, terminal, out } = invocation
  const { host } = terminal
  if (!flags.dryRun) forgetVerdict(out)
  const suite = await invocation.loadSuite()
  if (flags.dryRun) {
    const { summary, selection } = await dryRun(kind, suite, await jobOptions(kind, suite, invocation), host)
    const selected =
      selection.cases.length > 0
        ? `Selected: ${listNames(
            selection.cases.map(({ id }) => id),
            MOST_CASES_LISTED,
          )}`
        : 'Nothing is selected.'
    terminal.print(`${summary}\n${selected}\nNothing was run.`)
    return 0
  }
  return inOutFolder(out, host, () => makeRuns(kind, suite, invocation))
}

async function makeRuns(kind: Result['job'], suite: Suite, invocation: Invocation<JobFlags>): Promise<number> {
  const { flags, terminal, out } = invocation
  const { host } = terminal
  forgetVerdict(out)
  const options = await jobOptions(kind, suite, invocation)
  if (flags.shard !== undefined) {
    const { parseShard, runShard } = await import('../commands/shard.ts')
    const shard = parseShard(flags.shard)
    if (flags.seed === undefined && shard.count > 1)
      host.warn(`Shards merge only if they have the same seed: give each the same ${code('--seed')}.`)
    const { runs } = await runShard(suite, { ...options, job: kind, shard }, host)
    terminal.print(
      `Made ${plural(runs, 'run')}. To decide, join the shards: passband merge ${shortPath(out, host.cwd)} …`,
    )
    return 0
  }
  const job = await (kind === 'check' ? check : recordBaseline)(suite, options, host)
  if (kind === 'check' && flags.case)
    terminal.print(await (await import('../commands/show.ts')).lastReplies(flags.case, out))
  return showJob(job, suite, invocation)
}

export function showJob(
  { result, exitCode, unwritten }: Job,
  suite: Suite,
  { terminal, out }: Invocation<JobFlags>,
): number {
  const { cwd } = terminal.host
  const places = { out: shortPath(out, cwd), config: shortPath(suite.file, cwd) }
  terminal.printRendered(renderTerminal(result, { color: terminal.color, ...places }))
  if (unwritten.length > 0) terminal.complain(describeProblems(unwritten, cwd))
  return exitCode
}
