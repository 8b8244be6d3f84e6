import type { Pool } from '../../domain/baseline.ts'
import type { Case } from '../../domain/case.ts'
import type { Reason } from '../../domain/decision.ts'
import type { Notice } from '../../domain/notice.ts'
import type { CheckedRun } from '../../domain/run.ts'
import type { Order, Tally } from '../../domain/tally.ts'
import { pooledCase } from '../../gate/comparison.ts'
import { createGate, type Gate } from '../../gate/gate.ts'
import { isRecorded } from '../../gate/planned-runs.ts'
import { createMeter, type Meter } from '../../sampling/budget.ts'
import type { OnChecked } from '../../sampling/check-queue.ts'
import { createLedger, type Ledger } from '../../sampling/ledger.ts'
import { caseByCase, evenly, runsIn } from '../../sampling/plan.ts'
import { costFrom } from '../../sampling/projection.ts'
import { sampleRounds } from '../../sampling/rounds.ts'
import { openSampler, type Sampler } from '../../sampling/sampler.ts'
import { budgetLeft } from './budget-left.ts'
import { budgetReasons } from './budget-reasons.ts'
import type { Prepared } from './prepare.ts'
import type { RunLog } from './run-log.ts'

export interface Sampled {
  gate: Gate
  ledger: Ledger
  meter: Meter
  /** The cases that the budget left short of the runs that they were due. */
  unfinished: Set<string>
  reasons: Reason[]
  warnings: Notice[]
}

/** How a sharded job differs from a whole one. */
export interface Sharing {
  /** A shard: only these cases run, and only their first runs. */
  share?: ReadonlySet<string>
  /** A merge: the runs that the shards made, recorded ones included. */
  made?: AsyncIterable<{ case: Case; run: CheckedRun }>
  /** A merge that lacks a shard spends nothing more. */
  stop?: boolean
}

/** Makes and checks the job's runs, round after round, for as long as the gate asks and the budget lasts. */
export async function sampleJob(job: Prepared, log: RunLog, { share, made, stop }: Sharing = {}): Promise<Sampled> {
  const { suite, options, host } = job
  const cases = job.selection.cases.filter(({ id }) => share?.has(id) ?? true)
  const ledger = createLedger(cases, job.redactor, (run) => log.write(run))
  const gate = createGate({
    suite,
    tallies: ledger.tallies,
    baseline: options.baseline,
    job: job.kind,
    now: job.startedAt,
  })
  const meter = createMeter(budgetLeft(job, job.calibrated?.spent), {
    nowMs: () => host.now().getTime(),
    expectedUsd: costFrom(options.baseline?.cases),
  })
  const sampled: Sampled = { gate, ledger, meter, unfinished: new Set(), reasons: [], warnings: [] }
  if (cases.length === 0) return sampled

  for await (const { case: testCase, run } of made ?? []) {
    ledger.add(testCase, run)
    meter.charge(testCase, run)
  }
  const sampler = await openSampler(suite, cases, host, {
    redactor: job.redactor,
    record: options.record,
    withoutSecrets: options.withoutSecrets,
    blocksAlready: (testCase, property) => gate.blocksAlready(testCase, property),
    baselineOutput: (testCase) => baselineOutput(options.baseline, testCase),
  })
  try {
    const recorded = made ? [] : cases.filter(isRecorded)
    const readAll =
      recorded.length === 0 ||
      (await sampler.streamRecorded(recorded, counter(job, sampled, 'recorded runs', 0), meter.admit))
    if (readAll && !stop) await makeRounds(job, sampled, sampler, share ? 1 : Infinity)
    // A pool may fill over several jobs. A check that lacks first runs has not looked at the change.
    const looked = job.kind === 'baseline' || ledger.tallies.every(hasFirstRuns)
    sampled.reasons.push(...budgetReasons(meter.ended(), suite.budget, readAll && looked))
    ledger.checkCases(sampler)
  } finally {
    await sampler.close()
  }
  sampled.warnings.push(...sampler.warnings())
  sampled.reasons.push(...sampler.reasons())
  return sampled
}

async function makeRounds(job: Prepared, sampled: Sampled, sampler: Sampler, mostRounds: number): Promise<void> {
  const { gate, meter, unfinished } = sampled
  const plan = meter.admit ? evenly : caseByCase
  let rounds = 0
  const schedule = { nextRound: (): Order[] => (rounds < mostRounds ? gate.nextRound() : []) }
  await sampleRounds(schedule, async (orders) => {
    rounds++
    const onChecked = counter(job, sampled, stageOf(job, orders), runsIn(orders))
    const finished = await sampler.stream(plan(orders, job.seed), onChecked, meter.admit)
    for (const { tally, upTo } of orders) if (tally.runs.length < upTo) unfinished.add(tally.case.id)
    return finished
  })
}

function hasFirstRuns({ case: testCase, runs }: Tally): boolean {
  return isRecorded(testCase) || runs.length >= testCase.sampling_policy.runs
}

function stageOf({ kind }: Prepared, orders: readonly Order[]): string {
  if (orders.some(({ tally }) => tally.runs.length === 0)) return 'first runs'
  return kind === 'baseline' ? 'refill' : 'top-up'
}

function counter({ host }: Prepared, { ledger, meter }: Sampled, stage: string, planned: number): OnChecked {
  let done = 0
  host.progress({ stage, done, planned })
  return (testCase, run) => {
    ledger.add(testCase, run)
    meter.settle(testCase, run)
    done++
    host.progress({ stage, done, planned: Math.max(done, planned) })
  }
}

function baselineOutput(baseline: Pool | undefined, testCase: Case): string | undefined {
  const samples = pooledCase(testCase, baseline)?.samples ?? []
  return (samples.find(({ passed }) => passed) ?? samples[0])?.output
}
