import type { Pool } from '../../domain/baseline.ts'
import type { Case } from '../../domain/case.ts'
import type { JobFinding } from '../../domain/findings.ts'
import type { CheckedRun } from '../../domain/run.ts'
import type { Order, Tally } from '../../domain/tally.ts'
import { pooledCase } from '../../gate/comparison.ts'
import { createGate, type Gate } from '../../gate/gate.ts'
import { isRecorded } from '../../gate/planned-runs.ts'
import { usablePooledRuns } from '../../gate/pool-rounds.ts'
import type { GateInput } from '../../gate/standing.ts'
import type { Turn } from '../../sampling/collect.ts'
import { Memory, type Recall } from '../../sampling/memory.ts'
import { snapshotSchema } from '../../suite/changes/snapshot-schema.ts'
import { isReusable } from '../../world/stage.ts'
import { budgetReasons } from './budget.ts'
import type { Gaps } from './gaps.ts'
import type { RunLog } from './out-folder.ts'
import { Reference } from './reference.ts'
import { type Miss, restOfStored, reuseFindings } from './reuse.ts'
import type { Work } from './work.ts'

export const HEAD = 'head'

const MOST_MISSES = 20

export interface Sampled {
  gate: Gate
  tallies: Tally[]
  reference: Reference
  /** The cases that the budget left short of the runs that they were due. */
  unfinished: Set<string>
  /** The cases that no longer make the requests of their stored runs. */
  missed: Set<string>
  /** What the change's own side found. */
  findings: JobFinding[]
}

/** How a sharded job differs from a whole one. */
export interface Sharing {
  /** A shard: only these cases run, and only their first runs. */
  share?: Case[]
  /** A merge: the runs that the shards made, recorded ones included. */
  made?: AsyncIterable<{ case: Case; run: CheckedRun }>
  /** A merge: the shards' stores of runs. */
  stores?: string[]
  /** A merge that lacks a shard spends nothing more. */
  stop?: boolean
}

/** Makes and checks the job's runs, round after round, for as long as the gate asks and the budget lasts. */
export async function sampleJob(work: Work, gaps: Gaps, log: RunLog, sharing: Sharing = {}): Promise<Sampled> {
  const { job, sides, stores, remembering } = work
  const { suite, options, kind } = job
  const { meter } = sides.sampling
  const { share, made, stop } = sharing
  const cases = share ?? job.selection.cases
  const reference = new Reference(work, gaps)
  const misses: Miss[] = []
  const missed = new Set<string>()
  const head = sides.add({
    name: HEAD,
    cases,
    memory: new Memory(HEAD, remembering, options.reuse ? recall() : {}),
    record: options.record,
    log: (run) => log.write(run),
    blocksAlready: (testCase, property) => gate.blocksAlready(testCase, property),
    baselineOutput: reference.baselineOutput,
  })
  const { tallies } = head.ledger

  function recall(): Recall {
    return {
      partners: (testCase, run) =>
        kind === 'check' || isFull(testCase, reference.pool)
          ? [...stores.earlier(HEAD, testCase, run), ...reference.partner(testCase, run)]
          : [],
      onMiss(testCase, stored, tape) {
        missed.add(testCase.id)
        if (misses.length < MOST_MISSES) misses.push({ stored: stored.request, now: tape.request })
      },
    }
  }

  if (options.reuse && cases.some(isReusable)) await Promise.all([stores.openBaseline(), stores.openEarlier()])
  // A mistake in the change is told before any run of the base is paid for.
  if (cases.length > 0) await head.open()
  if (head.exclusive && gaps.unanswered.length > 0) await head.rest()
  if (!stop) await reference.open()
  const baseWaivers = waiversOfBase(work, reference)
  const gate = createGate({ suite, tallies, baseline: reference.pool, baseWaivers, job: kind, now: job.startedAt })

  for await (const { case: testCase, run } of made ?? []) {
    const entry = remembering.journal.find(HEAD, testCase, run.run)
    head.ledger.add(testCase, run, entry && remembering.journal.read(entry))
    meter.charge(run, !isRecorded(testCase))
  }
  let due: Order[] = []
  async function* rounds(): AsyncGenerator<Turn> {
    while ((due = gate.nextRound()).length > 0) {
      await reference.keepUpWith(new Map(due.map(({ tally, upTo }) => [tally.case, upTo])))
      const isFirst = due.some(({ tally }) => tally.runs.length === 0)
      yield { side: head, orders: due, stage: isFirst ? 'first runs' : kind === 'check' ? 'top-up' : 'refill' }
      if (share) return
      yield* stored()
    }
  }
  function* stored(): Generator<Turn> {
    yield { side: head, orders: restOfStored(tallies, (one) => reference.playable(one)), stage: 'stored responses' }
  }
  const readAll = made !== undefined || (await head.checkRecorded({ stage: { name: 'recorded runs', planned: 0 } }))
  if (made && !stop) await sides.collect(stored())
  if (readAll && !stop) await sides.collect(rounds())
  await head.checkCases()
  await sides.rest()

  for (const tally of tallies) if (tally.runs.some(({ reused }) => reused?.whole === false)) missed.add(tally.case.id)
  // A pool may fill over several jobs. A check that lacks first runs has not looked at the change.
  const looked = kind === 'baseline' || tallies.every(hasFirstRuns)
  const findings = [
    ...budgetReasons(meter.ended(), suite.budget, readAll && looked),
    ...(await head.findings()),
    ...(share ? [] : [...reference.findings(), ...reuseFindings(job, tallies, misses)]),
  ]
  const unfinished = new Set(
    due.filter(({ tally, upTo }) => tally.runs.length < upTo).map(({ tally }) => tally.case.id),
  )
  return { gate, tallies, reference, unfinished, missed, findings }
}

/** A pool that is still filling needs new runs. */
function isFull(testCase: Case, pool: Pool | undefined): boolean {
  return usablePooledRuns(testCase, pooledCase(testCase, pool)) >= testCase.sampling_policy.baseline_runs
}

function waiversOfBase({ job: { suite, options, kind } }: Work, { commit }: Reference): GateInput['baseWaivers'] {
  if (suite.waivers.length === 0 || kind !== 'check') return undefined
  return commit?.suite?.waivers ?? snapshotSchema.safeParse(options.baseline?.snapshot).data?.waivers
}

function hasFirstRuns({ case: testCase, runs }: Tally): boolean {
  return isRecorded(testCase) || runs.length >= testCase.sampling_policy.runs
}
