import type { Host } from '../domain/host.ts'
import type { Result } from '../domain/result.ts'
import type { Selection } from '../domain/selection.ts'
import type { Suite } from '../domain/suite.ts'
import type { JobOptions } from './job.ts'
import { gapsOf } from './job/gaps.ts'
import { prepare } from './job/prepare.ts'
import { calibrationOf, describeProjection, projectJob } from './job/project-job.ts'
import { Stores } from './job/stores.ts'

/** What a job would select and spend. It runs and writes nothing. */
export async function dryRun(
  kind: Result['job'],
  suite: Suite,
  options: JobOptions,
  host: Host,
): Promise<{ selection: Selection; summary: string }> {
  const job = await prepare(kind, suite, options, host)
  const stores = new Stores(job)
  const gaps = await gapsOf(job, job.selection.cases, stores).finally(() => stores.close())
  return { selection: job.selection, summary: describeProjection(job, projectJob(job, gaps), await calibrationOf(job)) }
}
