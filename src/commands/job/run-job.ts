import { readStoredRuns } from '../../baseline/run-store.ts'
import type { Shelf } from '../../baseline/shelf.ts'
import type { Baseline } from '../../domain/baseline.ts'
import type { JobFinding } from '../../domain/findings.ts'
import { parseJson } from '../../domain/json.ts'
import type { Result } from '../../domain/result.ts'
import { code } from '../../domain/text.ts'
import { decide } from '../../gate/decide.ts'
import type { Ending } from '../../gate/standing.ts'
import { writeReports } from '../../report/write-reports.ts'
import { createMeter } from '../../sampling/budget.ts'
import { Sides } from '../../sampling/collect.ts'
import { costFrom } from '../../sampling/projection.ts'
import type { Job } from '../job.ts'
import { writeBaseReplies } from './base-replies.ts'
import { budgetLeft } from './budget.ts'
import { gapsOf } from './gaps.ts'
import { openJournal } from './journal.ts'
import type { OtherCommit } from './other-commit.ts'
import { openRunLog, type RunLog } from './out-folder.ts'
import type { Prepared } from './prepare.ts'
import { calibrationOf, describeProjection, projectJob } from './project-job.ts'
import type { Rechecked } from './recheck.ts'
import { resultOf } from './result-of.ts'
import { HEAD, sampleJob, type Sampled, type Sharing } from './sample-job.ts'
import { Stores } from './stores.ts'
import type { Work } from './work.ts'

/** Sample, look at the base again, store, decide and report. */
export async function runJob(job: Prepared, sharing: Sharing = {}): Promise<Job> {
  const { options, host, writer } = job
  const stores = new Stores(job)
  const gaps = await gapsOf(job, job.selection.cases, stores)
  const projected = projectJob(job, gaps)
  const calibration = sharing.stop ? undefined : await calibrationOf(job)
  host.info(describeProjection(job, projected, calibration))
  job.calibrated = await calibration?.make()

  return withWork(job, stores, async (work, log) => {
    const { journal } = work.remembering
    if (job.interrupted && options.baseline) withoutResumed(options.baseline, journal)
    for (const file of sharing.stores ?? []) for await (const stored of readStoredRuns(file)) journal.add(stored)
    const sampled = await sampleJob(work, gaps, log, sharing)
    const ending: Ending = {
      budgetEnded: work.sides.sampling.meter.ended() !== undefined,
      accepted: options.acceptedBy === undefined ? undefined : (options.accepted ?? 'everything'),
      withoutSecrets: options.withoutSecrets,
    }
    let assessment = sampled.gate.assess(ending)
    const rechecked = await recheckIfDue(work, sampled, ending, [
      ...(options.reasons ?? []),
      ...sampled.findings,
      ...assessment.findings,
    ])
    if (rechecked?.cleared) assessment = sampled.gate.assess({ ...ending, cleared: rechecked.cleared })
    host.signal.throwIfAborted()

    const pooled =
      job.kind === 'baseline'
        ? await (await import('./store-pool.ts')).storePool(work, sampled, assessment.rows)
        : undefined
    if (job.kind === 'check' && options.baseCommit !== undefined) await stores.packChange(journal, false)
    if (job.kind === 'check') await writeBaseReplies(work, sampled, assessment.rows.cases)
    const { exitCode, ...decided } = await resultOf(work, sampled, {
      rows: { ...assessment.rows, ...pooled?.rows, recheck: rechecked?.rows, projected },
      findings: [
        ...assessment.findings,
        ...(rechecked?.findings ?? []),
        ...(pooled?.findings ?? []),
        ...stores.findings,
      ],
    })
    const result = parseJson(writer.stringify(decided)) as unknown as Result
    const unwritten = [...log.commit(), ...(await writeReports(result, options.out, writer))]
    const hadOutage = sampled.tallies.some(({ runs }) => runs.some(({ error }) => error === 'transient'))
    const isDone = !ending.budgetEnded && !(hadOutage && result.verdict === 'error')
    return { value: { result, exitCode, writer, unwritten }, isDone }
  })
}

/** Opens what a job works with, and closes it whatever happens. The finished runs stay on disk unless the job is done. */
export async function withWork<Value>(
  job: Prepared,
  stores: Stores,
  use: (work: Work, log: RunLog) => Promise<{ value: Value; isDone: boolean }>,
): Promise<Value> {
  const { suite, options, host, redactor } = job
  const { withoutSecrets, wrapUp } = options
  const journal = await openJournal(job)
  const log = openRunLog(job)
  const now = (): Date => host.now()
  const meter = createMeter(budgetLeft(job, job.calibrated?.spent), {
    now,
    expectedUsd: costFrom(options.baseline?.cases),
    wrapUp,
  })
  const sides = new Sides({ suite, host, redactor, meter, withoutSecrets, wrapUp }, job.seed)
  let base: Promise<OtherCommit> | undefined
  const baseCommit = (commit: string): Promise<OtherCommit> =>
    (base ??= import('./other-commit.ts').then(({ openOtherCommit }) =>
      openOtherCommit(commit, job.selection.cases, job),
    ))
  let isDone = false
  try {
    const remembering = { journal: journal.shelf, redactor, salt: journal.salt, now }
    const ended = await use({ job, sides, stores, remembering, baseCommit }, log)
    isDone = ended.isDone
    return ended.value
  } finally {
    await sides.close()
    await (await base?.catch(() => undefined))?.close()
    log.discard()
    stores.close()
    if (journal.close(!isDone && options.resume !== undefined))
      host.info(`The finished runs are kept. To go on from them, run the same command with ${code('--resume')}.`)
  }
}

/** A baseline job that its budget ended has pooled its runs. The job that resumes it takes them up again. */
function withoutResumed({ cases }: Baseline, journal: Shelf): void {
  for (const pooled of cases.values()) pooled.runs = pooled.runs.filter(({ id }) => journal.get(id)?.side !== HEAD)
}

/** Only where a fallen rate alone would decide is it worth more runs. */
async function recheckIfDue(
  work: Work,
  sampled: Sampled,
  ending: Ending,
  found: JobFinding[],
): Promise<Rechecked | undefined> {
  const { kind, suite, options } = work.job
  const { recheck } = suite.gate
  const commit = options.baseCommit ?? (recheck ? (options.origin?.base_commit ?? options.baseline?.commit) : undefined)
  const { reasons } = decide(kind, found)
  const isByRates = reasons.every((reason) => reason.kind === 'regression' || reason.kind === 'case_regression')
  if (kind !== 'check' || recheck === false || reasons.length === 0 || !isByRates) return undefined
  if (commit !== undefined)
    return (await import('./recheck.ts')).recheck(work, sampled, sampled.gate.flagged(ending.accepted), commit)
  const why = 'The base commit is unknown, since the baseline was not recorded in a git repository.'
  return recheck ? { findings: [{ kind: 'recheck_failed', why }] } : undefined
}
