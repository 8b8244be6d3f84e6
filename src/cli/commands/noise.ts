import { InvalidArgumentError } from 'commander'
import { LIMITS } from '../../domain/limits.ts'
import { defineCommand, repeatable, wholeNumber } from '../command.ts'

interface NoiseFlags {
  runs: number
  drop?: number
  case?: string[]
  slice?: string[]
  seed?: number
}

function share(text: string): number {
  const value = text.endsWith('%') ? Number(text.slice(0, -1)) / 100 : Number(text)
  if (value > 0 && value < 1) return value
  throw new InvalidArgumentError('It must be a share between 0 and 1, such as 0.1 or 10%.')
}

export const noise = defineCommand<NoiseFlags>({
  name: 'noise',
  summary: "run the unchanged system repeatedly, and show each slice's noise, floor and smallest detectable drop",
  configure: (command) =>
    command
      .option('--runs <n>', 'the runs of each case', wholeNumber(2, LIMITS.runsPerCase), 20)
      .option('--drop <share>', 'the drop to size the runs for, such as 0.1 or 10% (default: gate.detect_drop)', share)
      .option('--case <id>', 'select this case (repeatable)', repeatable)
      .option('--slice <name>', 'select this slice (repeatable)', repeatable)
      .option('--seed <n>', "the job's seed, from which each run's derives (default: random)", wholeNumber(0)),
  async run({ flags, terminal, out, loadSuite }) {
    const suite = await loadSuite()
    const { measureNoise } = await import('../../commands/noise.ts')
    const { describeNoise } = await import('../../commands/noise/describe-noise.ts')
    const selection = { cases: flags.case, slices: flags.slice, tier: 'scheduled' } as const
    const drop = flags.drop ?? suite.gate.detect_drop
    const measured = await measureNoise(
      suite,
      { out, selection, runs: flags.runs, drop, seed: flags.seed },
      terminal.host,
    )
    terminal.print(describeNoise(measured))
    return measured.errors.length > 0 ? 3 : 0
  },
})
