import type { Command } from 'commander'
import type { Investigation } from '../investigate/investigation.ts'
import { wholeNumber } from './command.ts'
import { shortPath } from './describe-problems.ts'
import type { Terminal } from './terminal.ts'

export interface InvestigationFlags {
  seed?: number
  budget?: number
}

export function addInvestigationFlags(command: Command, usualRuns: string): Command {
  return command
    .option('--budget <runs>', `the most runs to make (default: ${usualRuns}, or budget.runs if lower)`, wholeNumber(1))
    .option('--seed <n>', "the job's seed, from which each run's derives (default: random)", wholeNumber(0))
}

/** Prints what an investigation found, and returns its exit code. */
export async function tell({ lines, files, effort, exitCode }: Investigation, terminal: Terminal): Promise<number> {
  const { effortLine, stopNotice } = await import('../investigate/phrases.ts')
  const short = (file: string): string => shortPath(file, terminal.host.cwd)
  const written = files.map(({ file, spared }) => {
    const why = spared ? `, since ${short(spared)} is yours, edited or part of the suite` : ''
    return `Wrote ${short(file)}${why}.`
  })
  const stopped = effort.stopped ? [stopNotice(effort.stopped)] : []
  terminal.print([...lines, '', ...stopped, ...written, effortLine(effort)].join('\n'))
  return exitCode
}
