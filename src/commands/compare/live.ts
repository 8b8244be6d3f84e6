import type { Case } from '../../domain/case.ts'
import { UsageError } from '../../domain/problem.ts'
import { isRated } from '../../domain/property.ts'
import { code } from '../../domain/text.ts'
import { type Contender, type ContestRules, isWhole, standingOf } from '../../gate/contest.ts'
import { LATENCY, readerOf } from '../../gate/metric-test.ts'
import { isRecorded, planOf } from '../../gate/planned-runs.ts'
import type { Turn } from '../../sampling/collect.ts'
import { madeFrom, Memory } from '../../sampling/memory.ts'
import type { Application, Side } from '../../sampling/side.ts'
import { loadSuite } from '../../suite/load-suite.ts'
import { applicationOf, openOtherCommit, type OtherCommit } from '../job/other-commit.ts'
import type { Work } from '../job/work.ts'
import type { Replies } from './replies.ts'
import { type FileSide, PASSED } from './result-files.ts'

/** A side as it was named: a file, a variant, a commit or, with none of these, the working tree. */
export type Source = FileSide | { name: string; variant?: boolean; commit?: string }

export interface Contest {
  contenders: Contender[]
  rules: ContestRules
}

/** Runs the sides in turns, on the same cases and seeds. A side stops once its overall rate is clear. */
export async function runSides(work: Work, sources: Source[], replies: Replies): Promise<Contest> {
  const { job, sides, remembering } = work
  const { suite, selection, options } = job
  const { cases } = selection
  const commits: OtherCommit[] = []
  try {
    const all: Side[] = []
    for (const source of sources) {
      const { name } = source
      const application = 'runs' in source ? undefined : await applicationFor(source, work, commits)
      const memory = 'runs' in source ? undefined : new Memory(name, remembering)
      all.push(sides.add({ name, cases, application, memory, log: replies.keeper(name) }))
    }
    const live = all.filter((_, index) => !('runs' in sources[index]!))
    // A mistake in any side is told before a run of another is paid for.
    for (const side of live) {
      await side.open()
      if (side.exclusive) await side.rest()
    }
    for (const [index, source] of sources.entries())
      await ('runs' in source ? takeFile(all[index]!, source) : all[index]!.checkRecorded())

    const looks = [1, 2, Infinity].map((times) => (testCase: Case): number => {
      const { first, most } = planOf(testCase)
      return Math.min(most, times * (first || 1))
    })
    const planned = looks.filter((upTo, at) => at === 0 || cases.some((one) => upTo(one) > looks[at - 1]!(one)))
    const measured = [...Object.keys(suite.metrics), LATENCY, 'cost_usd']
    const metrics = new Map(measured.map((name) => [name, readerOf(suite, name)]))
    const rules = { alpha: suite.gate.alpha, rivals: all.length - 1, looks: planned.length, metrics }
    const contenders = all.map(({ name, ledger }) => ({ name, tallies: ledger.tallies }))

    function isClear(index: number): boolean {
      const whole = standingOf(contenders[index]!, contenders[0], rules).slices.find(isWhole)
      const isTie = whole?.difference?.interval.every((end) => Math.abs(end) < suite.gate.min_drop)
      return whole?.status !== 'steady' || (isTie === true && options.runs === undefined)
    }
    function* turns(): Generator<Turn> {
      let open = all.slice(1)
      for (const [look, upTo] of planned.entries()) {
        const running = open.length > 0 ? [all[0]!, ...open].filter((side) => live.includes(side)) : []
        const most = cases.reduce((sofar, one) => Math.max(sofar, upTo(one)), 0)
        // Sides that cannot be up together are started once a look, and not once a run.
        for (let run = running.some(({ exclusive }) => exclusive) ? most : 1; run <= most; run++) {
          for (const side of running) {
            const tallies = side.ledger.tallies.filter((tally) => !isRecorded(tally.case))
            const orders = tallies.map((tally) => ({ tally, upTo: Math.min(run, upTo(tally.case)) }))
            yield { side, orders, stage: `${side.name}, run ${run}` }
          }
        }
        if (look < planned.length - 1) open = open.filter((side) => !isClear(all.indexOf(side)))
      }
    }
    await sides.collect(turns())
    for (const side of all) await side.checkCases()
    return { contenders, rules }
  } finally {
    await sides.rest()
    for (const commit of commits) await commit.close()
  }
}

async function applicationFor(
  { name, variant, commit }: Exclude<Source, FileSide>,
  { job }: Work,
  opened: OtherCommit[],
): Promise<Application | undefined> {
  const { suite, host, selection, redactor } = job
  if (variant) {
    const varied = await loadSuite(suite.file, host, name)
    redactor.addSecrets(varied.secrets)
    return applicationOf(varied, host, suite).application
  }
  if (commit === undefined) return undefined
  const other = await openOtherCommit(commit, selection.cases, job)
  opened.push(other)
  const obstacle = selection.cases.map((one) => other.whyNot(one)).find(Boolean)
  if (obstacle === undefined) return other.application
  throw new UsageError({ message: `${code(name)} cannot be run.`, remedy: obstacle })
}

/** Passband's own runs are checked again by today's suite. Another tool's verdict stands for every rate of its case. */
async function takeFile(side: Side, { name, file, runs, own }: FileSide): Promise<void> {
  const cases = new Map(side.cases.map((one) => [one.id, one]))
  const known = runs.filter(({ case_id: id }) => cases.has(id))
  if (known.length === 0) {
    const message = `${code(name)} holds none of the selected cases.`
    throw new UsageError({ place: { file }, message, remedy: "Give its runs the ids of the suite's cases." })
  }
  if (own) {
    await side.check(
      known.map((run) => madeFrom(cases.get(run.case_id)!, { id: '', side: name, hash: '', at: '', run })),
    )
    return
  }
  for (const run of known) {
    const testCase = cases.get(run.case_id)!
    const outcomes = testCase.properties.filter(isRated).map(({ id }) => [id, run.outcomes[PASSED]!] as const)
    side.ledger.add(testCase, { ...run, outcomes: Object.fromEntries(outcomes) })
  }
}
