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
    const [{ merge: mergeShards }, { jobOptions }, { showJob }, { forgetVerdict, inOutFolder }] = await Promise.all([
      import('../../commands/merge.ts'),
      import('../job-options.ts'),
      import('../run-job.ts'),
      import('../../commands/job/out-folder.ts'),
    ])
    forgetVerdict(invocation.out)
    const suite = await invocation.loadSuite()
    const dirs = invocation.args.map((dir) => path.resolve(host.cwd, dir))
    const job = await inOutFolder(invocation.out, host, async () =>
      mergeShards(suite, dirs, await jobOptions('check', suite, invocation), host),
    )
    return showJob(job, suite, invocation)
  },
})
