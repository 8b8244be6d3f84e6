import { defineCommand, named, repeatable } from '../command.ts'
import { addBaselineFlags, type JobFlags } from '../job-flags.ts'

export const blame = defineCommand<JobFlags>({
  name: 'blame',
  summary: 'find the commit or the line that caused a regression or a violation',
  configure: (command) =>
    addBaselineFlags(command)
      .requiredOption('--since <ref>', 'the last git ref that was good, such as main', named)
      .option('--case <id>', 'look only at this case (repeatable)', repeatable)
      .option('--slice <name>', 'look only at this slice (repeatable)', repeatable)
      .option('--resume', 'go on with the search that was interrupted in --out'),
  run: async (invocation) => (await import('../run-blame.ts')).runBlame(invocation),
})
