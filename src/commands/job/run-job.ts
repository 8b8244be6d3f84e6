import { parseJson } from '../../domain/json.ts'
import type { Result } from '../../domain/result.ts'
import { decide } from '../../gate/decide.ts'
import { writeReports } from '../../report/write-reports.ts'
import type { Job } from '../job.ts'
import type { Prepared } from './prepare.ts'
import { calibrationOf, describeProjection, projectJob } from './project-job.ts'
import type { Rechecked } from './recheck.ts'
import { resultOf } from './result-of.ts'
import { openRunLog } from './run-log.ts'
import { sampleJob, type Sampled, type Sharing } from './sample-job.ts'

/** Sample, decide, store and report. A job that is cancelled, or refused, leaves the folder as it was. */
export async function runJob(job: Prepared, sharing?: Sharing): Promise<Job> {
  const { options, host, writer } = job
  const projected = projectJob(job)
  const calibration = sharing?.stop ? undefined : await calibrationOf(job)
  host.info(describeProjection(job, projected, calibration))
  const log = openRunLog(options.out, writer)
  try {
    job.calibrated = await calibration?.make()
    const sampled = await sampleJob(job, log, sharing)
    const rechecked = await recheckIfAsked(job, sampled)
    host.signal.throwIfAborted()
    const assessment = sampled.gate.assess({
      budgetEnded: sampled.meter.ended() !== undefined,
      accepted: options.acceptedBy === undefined ? undefined : (options.accepted ?? 'everything'),
      withoutSecrets: options.withoutSecrets,
      cleared: rechecked?.cleared,
    })
    let result: Result = { ...(await resultOf(job, sampled, assessment, projected)), recheck: rechecked?.rows }
    if (job.kind === 'baseline') result = (await import('./store-pool.ts')).storePool(job, sampled, result)
    result = parseJson(writer.stringify(result)) as unknown as Result
    const unwritten = [...log.commit(), ...(await writeReports(result, options.out, writer))]
    return { result, exitCode: decide(job.kind, result.reasons).exitCode, writer, unwritten }
  } finally {
    log.discard()
  }
}

async function recheckIfAsked(job: Prepared, sampled: Sampled): Promise<Rechecked | undefined> {
  if (job.kind !== 'check' || !job.suite.gate.recheck || job.options.acceptedBy !== undefined) return undefined
  return (await import('./recheck.ts')).recheck(job, sampled)
}
