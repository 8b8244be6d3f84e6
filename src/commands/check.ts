import type { Host } from '../domain/host.ts'
import type { Suite } from '../domain/suite.ts'
import type { Job, JobOptions } from './job.ts'
import { prepare } from './job/prepare.ts'
import { runJob } from './job/run-job.ts'

/** Runs the selected cases, holds them against the baseline, and writes the result and its reports. */
export async function check(suite: Suite, options: JobOptions, host: Host): Promise<Job> {
  return runJob(await prepare('check', suite, options, host))
}
