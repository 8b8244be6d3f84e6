import path from 'node:path'
import { LIMITS } from '../../domain/limits.ts'
import { defineCommand, repeatable, wholeNumber } from '../command.ts'
import { shortPath } from '../describe-problems.ts'
import { addSeedFlag, type JobFlags } from '../job-flags.ts'

export const compare = defineCommand<JobFlags>({
  name: 'compare',
  summary: 'hold variants, commits or files of results against the first',
  configure: (command) =>
    addSeedFlag(command)
      .argument('<side...>', 'a name under `variants`, a git ref, `.` for the working tree, or a file of results')
      .option('--case <id>', 'select this case (repeatable)', repeatable)
      .option('--slice <name>', 'select this slice (repeatable)', repeatable)
      .option(
        '--runs <n>',
        'make at least this many runs of each case on each side',
        wholeNumber(1, LIMITS.runsPerCase),
      )
      .option('--resume', 'go on with the comparison that was interrupted in --out'),
  async run({ args, flags, terminal, out, loadSuite }) {
    const { host } = terminal
    const { compareSides } = await import('../../commands/compare.ts')
    const { inOutFolder } = await import('../../commands/job/out-folder.ts')
    const { comparisonText } = await import('../../report/comparison.ts')
    const selection = { cases: flags.case, slices: flags.slice, tier: 'scheduled' } as const
    const options = { out, selection, seed: flags.seed, runs: flags.runs, resume: flags.resume ?? false, loadSuite }
    const comparison = await inOutFolder(out, host, () => compareSides(args, options, host))
    const page = shortPath(path.join(out, 'comparison.html'), host.cwd)
    terminal.print(`${comparisonText(comparison)}\n\nThe replies, side by side: ${page}`)
    // Sides that had nothing to compare are no tie.
    return comparison.sides.slice(1).every(({ slices }) => slices.some(({ difference }) => difference)) ? 0 : 3
  },
})
