import { defineCommand, repeatable, wholeNumber } from '../command.ts'
import { addInvestigationFlags, type InvestigationFlags, tell } from '../investigation.ts'

interface Flags extends InvestigationFlags {
  case?: string[]
  slice?: string[]
  model?: string
  goal?: string[]
  turns?: number
  allowRealTools?: boolean
}

export const explore = defineCommand<Flags>({
  name: 'explore',
  summary: "look for violations of the suite's blocking properties that its cases miss",
  configure: (command) =>
    addInvestigationFlags(command, '1000')
      .option('--case <id>', 'start from this case (repeatable)', repeatable)
      .option('--slice <name>', 'start from this slice (repeatable)', repeatable)
      .option('--model <name>', 'the entry of `models` that plays customers (default: customer, if there is one)')
      .option('--goal <text>', "a customer's goal (repeatable; default: one for each blocking property)", repeatable)
      .option('--turns <n>', 'the most messages of one customer (default: 4)', wholeNumber(1, 20))
      .option('--allow-real-tools', 'explore even where the application may call tools that are not simulated'),
  async run({ flags, terminal, out, loadSuite }) {
    const [suite, { explore: investigate }] = await Promise.all([loadSuite(), import('../../investigate/explore.ts')])
    const options = { ...flags, out, cases: flags.case, slices: flags.slice, goals: flags.goal }
    return tell(await investigate(suite, options, terminal.host), terminal)
  },
})
