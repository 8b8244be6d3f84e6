import { defineCommand } from '../command.ts'
import { addJobFlags, type JobFlags } from '../job-flags.ts'

export const run = defineCommand<JobFlags>({
  name: 'run',
  summary: 'check the selected cases, and compare them with the baseline',
  configure: (command) =>
    addJobFlags(command)
      .option('--record', "run live, and write each case's recording")
      .option('--accept', 'let regressions through, as the accept label does; invariants and floors still block'),
  run: async (invocation) => (await import('../run-job.ts')).runFromFlags('check', invocation),
})
