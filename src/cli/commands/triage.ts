import path from 'node:path'
import { LIMITS } from '../../domain/limits.ts'
import { defineCommand, wholeNumber } from '../command.ts'
import { addInvestigationFlags, type InvestigationFlags, tell } from '../investigation.ts'

interface Flags extends InvestigationFlags {
  property?: string
  runs?: number
  result?: string
}

export const triage = defineCommand<Flags>({
  name: 'triage',
  summary: 'find why a case is unstable',
  configure: (command) =>
    addInvestigationFlags(command, '300')
      .argument('<case>', "the case's id")
      .option('--property <id>', 'look at this property alone')
      .option('--runs <n>', 'the first runs (default: 20)', wholeNumber(20, LIMITS.runsPerCase))
      .option('--result <file>', 'a result.json, with its runs.jsonl, to compare cases in (default: the one in --out)'),
  async run({ args: [caseId = ''], flags, terminal, out, loadSuite }) {
    const { host } = terminal
    const [suite, { triage: investigate }] = await Promise.all([loadSuite(), import('../../investigate/triage.ts')])
    const result = flags.result === undefined ? undefined : path.resolve(host.cwd, flags.result)
    return tell(await investigate(suite, { ...flags, out, caseId, propertyId: flags.property, result }, host), terminal)
  },
})
