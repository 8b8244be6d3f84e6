import { code, plural } from '../../domain/text.ts'
import { defineCommand, repeatable, wholeNumber } from '../command.ts'
import { shortPath } from '../describe-problems.ts'

interface Flags {
  case?: string[]
  slice?: string[]
  seed?: number
}

export const golden = defineCommand<Flags>({
  name: 'golden',
  summary: 'run the cases that have a golden trace, and store what they do now',
  configure: (command) =>
    command
      .option('--case <id>', 'update this case (repeatable)', repeatable)
      .option('--slice <name>', 'update this slice (repeatable)', repeatable)
      .option('--seed <n>', "the job's seed (default: random)", wholeNumber(0)),
  async run({ flags, terminal, loadSuite }) {
    const { updateGolden } = await import('../../commands/golden.ts')
    const { host } = terminal
    const selection = { cases: flags.case, slices: flags.slice, tier: 'scheduled' as const }
    const { seed, updates } = await updateGolden(await loadSuite(), { selection, seed: flags.seed }, host)
    for (const { caseId, file, status, reason, diff } of updates) {
      if (status === 'unchanged') continue
      const head = `${code(caseId)} in ${shortPath(file, host.cwd)}: ${reason ? `not updated. ${reason}` : status}`
      terminal.print([head, ...diff.map((line) => `  ${line}`)].join('\n'))
    }
    const count = (wanted: string): number => updates.filter(({ status }) => status === wanted).length
    const updated = updates.length - count('unchanged') - count('refused')
    terminal.print(
      `${plural(updated, 'golden trace')} updated, ${count('unchanged')} unchanged, ${count('refused')} refused. Seed ${seed}.`,
    )
    return count('refused') > 0 ? 3 : 0
  },
})
