import path from 'node:path'
import { defineCommand } from '../command.ts'
import { addBaselineFlags, type JobFlags } from '../job-flags.ts'

export const merge = defineCommand<JobFlags>({
  name: 'merge',
  summary: 'join the folders that shards wrote, top up, and decide',
  configure: (command) =>
    addBaselineFlags(command.argument('<dir...>', "each shard's --out")).option(
      '--anchor',
      "for a baseline's shards: move the pinned anchor",
    ),
  async run(invocation) {
    const { host } = invocation.terminal
    const [{ merge: mergeShards }, { jobOptions }, { showJob }] = await Promise.all([
      import('../../commands/merge.ts'),
      import('../job-options.ts'),
      import('../run-job.ts'),
    ])
    const suite = await invocation.loadSuite()
    const dirs = invocation.args.map((dir) => path.resolve(host.cwd, dir))
    return showJob(
      await mergeShards(suite, dirs, await jobOptions('check', suite, invocation), host),
      suite,
      invocation,
    )
  },
})
