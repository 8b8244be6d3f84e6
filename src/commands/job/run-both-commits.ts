import path from 'node:path'
import { isSound } from '../../baseline/update-pool.ts'
import type { Case } from '../../domain/case.ts'
import type { Reason } from '../../domain/decision.ts'
import { deriveSeed } from '../../domain/hash.ts'
import type { Host } from '../../domain/host.ts'
import { isInvariant } from '../../domain/property.ts'
import type { Suite } from '../../domain/suite.ts'
import type { Tally } from '../../domain/tally.ts'
import { code } from '../../domain/text.ts'
import type { Gate } from '../../gate/gate.ts'
import { withWorktree } from '../../processes/git.ts'
import { runShell } from '../../processes/shell.ts'
import type { OnChecked } from '../../sampling/check-queue.ts'
import { createLedger } from '../../sampling/ledger.ts'
import { evenly } from '../../sampling/plan.ts'
import { openSampler } from '../../sampling/sampler.ts'
import { loadSuite } from '../../suite/load-suite.ts'
import type { Prepared } from './prepare.ts'
import type { Sampled } from './sample-job.ts'

/** Fresh runs of these cases: at the base commit, and at this one. Throws if either side cannot be trusted. */
export async function runBothCommits(job: Prepared, sampled: Sampled, cases: Case[]): Promise<[Tally[], Tally[]]> {
  const { suite, options, host } = job
  const commit = options.origin?.base_commit ?? options.baseline?.commit
  if (commit === undefined)
    throw new Error('The base commit is unknown: the baseline was not recorded in a git repository.')
  const unchanging = cases.find(
    ({ target }) => target.kind === 'recorded' || (target.kind === 'http' && !startsService(target)),
  )
  if (unchanging)
    throw new Error(
      `The target of ${unchanging.id} does not run from a checkout, so it cannot be run at the base commit.`,
    )

  return withWorktree(commit, suite.dir, async (root) => {
    const inBase = (file: string): string => path.join(root, path.relative(suite.root, file))
    const baseHost = { ...host, cwd: inBase(suite.dir) }
    const setup = suite.gate.recheck?.setup
    if (setup !== undefined) await runShell(setup, { cwd: baseHost.cwd }, baseHost)
    const baseSuite = await loadSuite(inBase(suite.file), baseHost)
    const baseCases = sameCases(baseSuite, cases)
    const runBase = (): Promise<Tally[]> =>
      runAfresh(job, sampled, { name: 'base', suite: baseSuite, cases: baseCases, host: baseHost })
    const runHead = (): Promise<Tally[]> => runAfresh(job, sampled, { name: 'head', suite, cases, host })
    // Side by side, both feel the same drift; but two copies of a service or a set-up would share a port or a database.
    if (sharesResources(suite, cases)) return [await runBase(), await runHead()]
    const both = [runBase(), runHead()] as const
    await Promise.allSettled(both)
    return Promise.all(both)
  })
}

function startsService(target: Case['target']): boolean {
  return Object.hasOwn(target.options as object, 'start')
}

function sharesResources(suite: Suite, cases: Case[]): boolean {
  return suite.setup !== undefined || cases.some(({ setup, target }) => setup !== undefined || target.kind === 'http')
}

function sameCases(baseSuite: Suite, cases: Case[]): Case[] {
  const byId = new Map(baseSuite.cases.map((testCase) => [testCase.id, testCase]))
  return cases.map(({ id, hash }) => {
    const found = byId.get(id)
    if (found?.hash !== hash) throw new Error(`The case ${id} is not the same at the base commit.`)
    return found
  })
}

interface Side {
  name: 'base' | 'head'
  suite: Suite
  cases: Case[]
  host: Host
}

async function runAfresh(job: Prepared, sampled: Sampled, { name, suite, cases, host }: Side): Promise<Tally[]> {
  const { meter, gate } = sampled
  const ledger = createLedger(cases, job.redactor)
  const orders = ledger.tallies.map((tally) => ({ tally, upTo: job.suite.gate.recheck?.runs ?? 0 }))
  const sampler = await openSampler(suite, cases, host, { redactor: job.redactor })
  try {
    const plan = evenly(orders, deriveSeed(job.seed, 'recheck', name))
    const onChecked: OnChecked = (testCase, run) => {
      ledger.add(testCase, run)
      meter.settle(testCase, run)
    }
    if (!(await sampler.stream(plan, onChecked, meter.admit)))
      throw new Error('The budget ended before the recheck did.')
  } finally {
    await sampler.close()
    sampled.ledger.addSpent(ledger.spent())
  }
  if (name === 'head') sampled.reasons.push(...violationsIn(ledger.tallies, gate))
  // A base that crashes would look no better than the change, and so would clear it.
  const unsound = ledger.tallies.find((tally) => !isSound(tally, job.suite.gate.max_error_rate))
  if (unsound)
    throw new Error(
      `The runs of ${unsound.case.id} at the ${name} commit ended in errors. ${unsound.fault?.error?.message ?? ''}`,
    )
  return ledger.tallies
}

function violationsIn(tallies: Tally[], gate: Gate): Reason[] {
  return tallies.flatMap(({ case: testCase, findings }) =>
    testCase.properties
      .filter(
        (property) =>
          isInvariant(property) &&
          findings[property.id]?.status === 'fail' &&
          gate.blocksAlready(testCase, property.id),
      )
      .map(({ id }) => ({
        verdict: 'block' as const,
        kind: 'recheck_violation',
        message: `${code(id)} was violated in ${code(testCase.id)} during the recheck.`,
        detail: findings[id]?.evidence,
        case_id: testCase.id,
        property: id,
      })),
  )
}
