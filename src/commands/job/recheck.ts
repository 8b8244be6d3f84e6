import { isSound } from '../../baseline/update-pool.ts'
import type { Case } from '../../domain/case.ts'
import type { TestName } from '../../domain/decision.ts'
import { isSome, type KnownFinding } from '../../domain/findings.ts'
import { deriveSeed } from '../../domain/hash.ts'
import type { RecheckRow } from '../../domain/result.ts'
import { RECHECK_RUNS } from '../../domain/suite.ts'
import { isRepeat, type Tally } from '../../domain/tally.ts'
import { clip, code } from '../../domain/text.ts'
import type { Flagged } from '../../gate/flagged.ts'
import { recheckRounds } from '../../gate/recheck.ts'
import type { Turn } from '../../sampling/collect.ts'
import { Memory, type Partner } from '../../sampling/memory.ts'
import type { Application, Side } from '../../sampling/side.ts'
import { isReusable } from '../../world/stage.ts'
import { notFromCheckout } from './gaps.ts'
import type { Sampled } from './sample-job.ts'
import { failureToOpen, type Work } from './work.ts'

const PROOF_RUNS = 2

export interface Rechecked {
  rows?: RecheckRow[]
  /** The tests that no longer block. Without proof, a finding makes the verdict `error` in their place. */
  cleared?: TestName[]
  findings: KnownFinding[]
}

/**
 * Before a rate blocks, its cases are run afresh on both commits, so that a provider's drift since the baseline hits
 * them alike. A look that cannot be completed clears nothing.
 */
export async function recheck(work: Work, sampled: Sampled, flagged: Flagged[], commit: string): Promise<Rechecked> {
  const { job, sides, stores, remembering } = work
  const { suite, options } = job
  const tallies = new Map(sampled.tallies.map((tally) => [tally.case, tally]))
  // Drift cannot explain a drop on the base's own responses, or beside runs of the base from this very job.
  const isSettled = (one: Case): boolean =>
    sampled.reference.isOfToday(one) || tallies.get(one)!.runs.every(({ before }) => before)
  if (flagged.some(({ cases }) => cases.every(isSettled))) return { findings: [] }

  const cases = [...new Set(flagged.flatMap((test) => test.cases))]
  const failed = (why: string): Rechecked => ({ findings: [{ kind: 'recheck_failed', why }] })
  if (cases.some(notFromCheckout) && !suite.gate.recheck) return { findings: [] }
  const other = await work.baseCommit(commit)
  const obstacle = cases.map((one) => other.whyNot(one)).find(Boolean)
  if (obstacle !== undefined || !other.application) return failed(obstacle!)

  // An earlier push's fresh runs of the base count only beside its own runs of the change, which were of the same hour.
  const earlier = (name: string) => (one: Case, run: number) => (options.reuse ? stores.earlier(name, one, run) : [])
  const head = sides.add({
    name: 'head today',
    cases,
    memory: new Memory('head today', remembering, { partners: earlier('head today') }),
  })
  const today = { head: byId(head), base: new Map<string, Tally>() }
  const partners = (one: Case, run: number): Partner[] =>
    today.head.get(one.id)!.runs[run - 1]?.reused?.whole ? earlier('base today')(one, run) : []
  const memory = new Memory('base today', remembering, { partners })
  const base = sides.add({ name: 'base today', cases, application: other.application, memory })
  today.base = byId(base)
  const failure = await failureToOpen(base)
  if (failure !== undefined) return failed(failure)

  let rows: RecheckRow[] = []
  function* turns(): Generator<Turn> {
    const rounds = recheckRounds(flagged, today, suite.gate.recheck ? suite.gate.recheck.runs : RECHECK_RUNS)
    for (let next = rounds.next(); ; next = rounds.next()) {
      if (next.done) return void (rows = next.value)
      const { ids, upTo } = next.value
      for (const [side, own] of [
        [head, today.head],
        [base, today.base],
      ] as const) {
        const orders = ids.map((id) => ({ tally: own.get(id)!, upTo }))
        yield { side, orders, stage: `recheck, ${side.name}`, seed: deriveSeed(job.seed, 'recheck', side.name) }
      }
    }
  }
  const finished = await sides.collect(turns())
  const findings = violationsIn([...today.head.values()], sampled)
  const unsound = [...today.base.values(), ...today.head.values()].find(
    (tally) => tally.runs.length > 0 && !isSound(tally, Math.max(0.5, suite.gate.max_error_rate)),
  )
  if (!finished) return { findings: [...findings, ...failed('The budget ended first.').findings] }
  if (unsound) {
    const why = `The runs of ${code(unsound.case.id)} ended in errors: ${code(clip(unsound.fault?.error?.message ?? '', 300))}.`
    return { findings: [...findings, ...failed(why).findings] }
  }
  const cleared = rows.map(({ slice, case_id, property }) => ({ slice, case_id, property }))
  if (rows.some(({ confirmed }) => confirmed) || !isSome(cleared)) return { rows, findings }

  const isTrusted = suite.gate.recheck || (await sendsStoredRequests(work, sampled, cases, other.application))
  findings.push(
    isTrusted
      ? { kind: 'stale_baseline', tests: cleared }
      : { kind: 'base_fails_too', verdict: 'error', tests: cleared },
  )
  return { rows, cleared, findings }
}

function byId({ ledger }: Side): Map<string, Tally> {
  return new Map(ledger.tallies.map((tally) => [tally.case.id, tally]))
}

/** The proof that a checkout runs the baseline's code: given the stored responses, it asks and concludes as that did. */
async function sendsStoredRequests(
  work: Work,
  { reference }: Sampled,
  cases: Case[],
  application: Application,
): Promise<boolean> {
  const { sides, stores, remembering } = work
  if (!cases.every(isReusable)) return false
  await stores.openBaseline()
  if (cases.some((one) => reference.playable(one) === 0)) return false
  const memory = new Memory('proof', remembering, {
    partners: (one, run) => reference.partner(one, run),
    offline: true,
  })
  const side = sides.add({ name: 'proof', cases, application, memory })
  const orders = side.ledger.tallies.map((tally) => ({
    tally,
    upTo: Math.min(PROOF_RUNS, reference.playable(tally.case)),
  }))
  const finished = await sides.collect([{ side, orders, stage: 'proof of the base' }])
  return finished && side.ledger.tallies.every(isRepeat)
}

function violationsIn(tallies: Tally[], { gate }: Sampled): KnownFinding[] {
  const violated = tallies.flatMap(({ case: testCase, findings }) =>
    Object.entries(findings)
      .filter(([id, { status }]) => status === 'fail' && gate.blocksAlready(testCase, id))
      .map(([id, { evidence }]) => ({ caseId: testCase.id, id, evidence })),
  )
  if (!isSome(violated)) return []
  const [cases, properties] = [new Set(violated.map(({ caseId }) => caseId)), new Set(violated.map(({ id }) => id))]
  return [
    {
      kind: 'recheck_violation',
      verdict: 'block',
      cases: [...cases],
      properties: [...properties],
      detail: violated[0].evidence,
    },
  ]
}
