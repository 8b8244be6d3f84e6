import { defineCommand } from '../command.ts'
import { addJobFlags, type JobFlags } from '../job-flags.ts'

export const baseline = defineCommand<JobFlags>({
  name: 'baseline',
  summary: 'run the selected cases, and store their outcomes as the baseline',
  configure: (command) =>
    addJobFlags(command).option(
      '--anchor',
      'move the pinned anchor, from which slow erosion is measured, to this pool',
    ),
  run: async (invocation) => (await import('../run-job.ts')).runFromFlags('baseline', invocation),
})
