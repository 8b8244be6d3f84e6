import { defineCommand } from '../command.ts'
import { addInvestigationFlags, type InvestigationFlags, tell } from '../investigation.ts'

export const shrink = defineCommand<InvestigationFlags & { property?: string }>({
  name: 'shrink',
  summary: 'cut a failing case down to what makes it fail',
  configure: (command) =>
    addInvestigationFlags(command, '2000')
      .argument('<case>', "the case's id")
      .option('--property <id>', 'the property that must still fail (default: the one that fails most often)'),
  async run({ args: [caseId = ''], flags, terminal, out, loadSuite }) {
    const [suite, { shrink: investigate }] = await Promise.all([loadSuite(), import('../../investigate/shrink.ts')])
    return tell(
      await investigate(suite, { ...flags, out, caseId, propertyId: flags.property }, terminal.host),
      terminal,
    )
  },
})
