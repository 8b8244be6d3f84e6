import type { Case } from '../../domain/case.ts'
import { deriveSeed } from '../../domain/hash.ts'
import { clip, code } from '../../domain/text.ts'
import { countRuns } from '../../gate/series.ts'
import { Memory } from '../../sampling/memory.ts'
import type { Side } from '../../sampling/side.ts'
import { chanceOfGood, chancesOfFall, type Rates } from '../../stats/change-point.ts'
import { type Counts, meanRate } from '../../stats/counts.ts'
import { sum } from '../../stats/describe.ts'
import { exactTest } from '../../stats/exact-test.ts'
import { openOtherCommit, type OtherCommit } from '../job/other-commit.ts'
import { failureToOpen, type Work } from '../job/work.ts'
import type { Symptom } from './symptoms.ts'

/** The least runs in one batch. A batch has as many of each case. */
const BATCH_RUNS = 8
const SURE = 0.97
const MOST_BATCHES = 40
/** A cause is confirmed if its p-value is under `LEVEL` after one of these numbers of batches. */
const LOOKS = [1, 2, 4, 6, 9, 14]
const LEVEL = 0.004

export class BudgetEnded extends Error {}

export interface Proof {
  broken: Counts
  restored: Counts
}

/** Experiments on commits, with the cases of one symptom. */
export class Trials {
  runs = 0
  /** By commit: why it cannot be run. */
  readonly obstacles = new Map<string, string>()
  readonly #work: Work
  readonly #symptom: Symptom
  readonly #cases: Case[]
  readonly #commits = new Map<string, OtherCommit>()
  readonly #sides = new Map<string, Side>()
  #running: Side[] = []

  constructor(work: Work, symptom: Symptom) {
    this.#work = work
    this.#symptom = symptom
    this.#cases = work.job.suite.cases
      .filter(({ id }) => symptom.cases.includes(id))
      .map((one) => ({ ...one, properties: one.properties.filter(({ id }) => id === symptom.property) }))
  }

  /**
   * Bisects states 0 to `last`, and gives the two between which the rate falls. They are neighbours, unless the states
   * between them cannot be run.
   */
  async findFall(last: number, commitAt: (state: number) => Promise<string>, rates: Rates): Promise<[number, number]> {
    const seen = Array.from<Counts | undefined>({ length: last + 1 })
    const usable = seen.map((_, state) => state)
    for (let batch = 0; ; batch++) {
      const steps = chancesOfFall(seen, rates)
      const spans = usable.slice(1).map((to, at) => sum(steps.slice(usable[at], to)))
      const best = spans.reduce((sofar, chance, at) => (chance > spans[sofar]! ? at : sofar), 0)
      if (spans[best]! >= SURE || batch >= MOST_BATCHES) return [usable[best]!, usable[best + 1]!]
      let before = 0
      const doubts = spans.slice(0, -1).map((chance) => Math.abs((before += chance) - 0.5))
      const at = 1 + doubts.reduce((sofar, doubt, index) => (doubt < doubts[sofar]! ? index : sofar), 0)
      const counts = await this.#more('search', await commitAt(usable[at]!))
      seen[usable[at]!] = counts && total(counts)
      if (!counts) usable.splice(at, 1)
    }
  }

  /** Undefined if it cannot be run. */
  async isGood(commit: string, rates: Rates): Promise<boolean | undefined> {
    for (let batch = 1; ; batch++) {
      const counts = await this.#more('search', commit, batch)
      const chance = counts && chanceOfGood(total(counts), rates)
      if (chance === undefined) return undefined
      if (Math.abs(chance - 0.5) >= 0.45 || batch === 6) return chance > 0.5
    }
  }

  /** Whether `restored` passes more than `broken`, on runs that no search has seen. */
  async confirm(broken: string, restored: string): Promise<Proof | undefined> {
    for (let batch = 1; batch <= LOOKS.at(-1)!; batch++) {
      const [head, base] = [await this.#more('proof', broken, batch), await this.#more('proof', restored, batch)]
      if (!head || !base) return undefined
      if (!LOOKS.includes(batch)) continue
      const { worse } = exactTest(head.map((counts, at) => ({ head: counts, base: base[at]! })))
      if (worse <= LEVEL) return { broken: total(head), restored: total(base) }
      if (batch >= 4 && worse > 0.5) return undefined
    }
    return undefined
  }

  async close(): Promise<void> {
    await this.#work.sides.rest()
    for (const commit of this.#commits.values()) await commit.close()
  }

  /** Each case's counts, after one more batch or after so many in all. */
  async #more(purpose: string, commit: string, batches?: number): Promise<Counts[] | undefined> {
    const { job, sides } = this.#work
    const side = await this.#side(`${purpose} ${this.#symptom.name} ${commit}`, commit)
    if (!side) return undefined
    const { tallies } = side.ledger
    const each = Math.ceil(BATCH_RUNS / tallies.length)
    const made = (): number => sum(tallies.map(({ runs }) => runs.length))
    const upTo = batches === undefined ? tallies[0]!.runs.length + each : batches * each
    const stage = purpose === 'proof' ? 'confirming the cause' : 'searching for the cause'
    this.runs -= made()
    const orders = tallies.map((tally) => ({ tally, upTo }))
    const finished = await sides.collect([{ side, orders, stage, seed: deriveSeed(job.seed, side.name) }])
    this.runs += made()
    if (!finished) throw new BudgetEnded()

    const counts = tallies.map(({ runs }) => countRuns(runs, [this.#symptom.property]))
    const errors = sum(tallies.map(({ runs }) => runs.filter(({ error }) => error).length))
    // Half of a change may not run at all, which says nothing of the fall.
    if (total(counts).runs > 0 && (this.#symptom.crashes || 2 * errors <= made())) return counts
    const message = tallies.find(({ fault }) => fault)?.fault?.error?.message ?? 'nothing could be checked'
    this.obstacles.set(commit, `Its runs ended in error: ${code(clip(message, 300))}.`)
    return undefined
  }

  /** Only the two that were last used keep their targets running. */
  async #side(name: string, commit: string): Promise<Side | undefined> {
    const { job, sides, remembering } = this.#work
    if (!this.#commits.has(commit)) this.#commits.set(commit, await openOtherCommit(commit, this.#cases, job))
    const other = this.#commits.get(commit)!
    const obstacle = this.#cases.map((one) => other.whyNot(one)).find(Boolean)
    if (obstacle) this.obstacles.set(commit, obstacle)
    if (this.obstacles.has(commit)) return undefined

    const known = this.#sides.get(name)
    const side =
      known ??
      sides.add({ name, cases: this.#cases, application: other.application, memory: new Memory(name, remembering) })
    this.#sides.set(name, side)
    this.#running = [side, ...this.#running.filter((one) => one !== side)]
    for (const idle of this.#running.splice(side.exclusive ? 1 : 2)) await idle.rest()
    const failure = known ? undefined : await failureToOpen(side)
    if (failure) this.obstacles.set(commit, failure)
    return failure ? undefined : side
  }
}

function total(counts: Counts[]): Counts {
  const { passed = 0, runs = 0 } = meanRate(counts) ?? {}
  return { passed, runs }
}
