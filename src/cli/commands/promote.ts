import path from 'node:path'
import { LIMITS } from '../../domain/limits.ts'
import { defineCommand, repeatable, wholeNumber } from '../command.ts'
import { addInvestigationFlags, type InvestigationFlags, tell } from '../investigation.ts'

interface Flags extends InvestigationFlags {
  trace?: string[]
  property?: string
  like?: string
  slice?: string[]
  most?: number
  runs?: number
  list?: boolean
  redact: boolean
  allowRealTools?: boolean
}

export const promote = defineCommand<Flags>({
  name: 'promote',
  summary: 'turn production traces or failed runs into regression cases',
  configure: (command) =>
    addInvestigationFlags(command, '500')
      .argument('[file...]', 'an imported.jsonl or a runs.jsonl (default: the one in --out)')
      .option('--list', 'show the violations, and write nothing')
      .option(
        '--trace <id>',
        'make a case of this trace, even if it violates nothing, as ID or ID#NUMBER (repeatable)',
        repeatable,
      )
      .option('--property <id>', 'check this property alone, whatever its severity and slices')
      .option('--like <case>', "give production traces this case's target, slices, tools and shape of input")
      .option('--slice <name>', 'put production traces in this slice (repeatable)', repeatable)
      .option('--most <n>', 'the most cases for each property (default: 3, or all that --trace names)', wholeNumber(1))
      .option(
        '--runs <n>',
        "the runs that measure each case's failure rate (default: 20)",
        wholeNumber(1, LIMITS.runsPerCase),
      )
      .option('--no-redact', 'keep e-mail addresses, phone numbers, cards and IBANs as they are')
      .option('--allow-real-tools', 'measure even where the application may call tools that are not simulated'),
  async run({ args, flags, terminal, out, loadSuite }) {
    const { host } = terminal
    const [suite, { promote: investigate }] = await Promise.all([loadSuite(), import('../../investigate/promote.ts')])
    const files = args.map((file) => path.resolve(host.cwd, file))
    const options = { ...flags, out, files, traces: flags.trace, propertyId: flags.property, slices: flags.slice }
    return tell(await investigate(suite, options, host), terminal)
  },
})
