import type { Host } from '../domain/host.ts'
import type { Suite } from '../domain/suite.ts'
import type { Job, JobOptions } from './job.ts'
import { prepare } from './job/prepare.ts'
import { runJob } from './job/run-job.ts'

/** Fills or refreshes the pool for the selected cases, and writes `baseline.json` beside the reports. */
export async function recordBaseline(suite: Suite, options: JobOptions, host: Host): Promise<Job> {
  return runJob(await prepare('baseline', suite, options, host))
}
