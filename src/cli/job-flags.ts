import type { Command } from 'commander'
import { LIMITS } from '../domain/limits.ts'
import { named, repeatable, wholeNumber } from './command.ts'

export interface JobFlags {
  baseline?: string
  seed?: number
  changed?: string[]
  since?: string
  case?: string[]
  slice?: string[]
  runs?: number
  shard?: string
  dryRun?: boolean
  record?: boolean
  anchor?: boolean
  live?: boolean
  resume?: boolean
  accept?: boolean
}

export function addSeedFlag(command: Command): Command {
  return command.option('--seed <n>', "the job's seed, from which each run's derives (default: random)", wholeNumber(0))
}

export function addBaselineFlags(command: Command): Command {
  return addSeedFlag(command).option(
    '--baseline <file>',
    'the baseline to compare with (default: any baseline.json in --out)',
    named,
  )
}

/** The flags of `run` and `baseline`. */
export function addJobFlags(command: Command): Command {
  return addBaselineFlags(command)
    .option('--changed <path>', 'select what this changed path touches (repeatable)', changedPaths)
    .option('--since <ref>', 'select what has changed since this git ref, and reuse what it leaves as it was', named)
    .option('--live', 'with --since: reuse no stored response')
    .option('--resume', 'go on with the job that was interrupted in --out')
    .option('--case <id>', 'select this case (repeatable)', repeatable)
    .option('--slice <name>', 'select this slice (repeatable)', repeatable)
    .option('--runs <n>', 'make at least this many runs of each selected case', wholeNumber(1, LIMITS.runsPerCase))
    .option('--shard <i/n>', 'make only the first runs of one share, for `merge` to join')
    .option('--dry-run', 'show the selection and the projected runs and cost, and stop')
}

/** Takes a path, or the lines that `git diff --name-only` prints. */
function changedPaths(value: string, earlier: string[] = []): string[] {
  const lines = named(value).split(/\r?\n/)
  return [...earlier, ...lines.filter((line) => line !== '')]
}
