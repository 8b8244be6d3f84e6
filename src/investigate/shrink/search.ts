import type { Case } from '../../domain/case.ts'
import { hashOf } from '../../domain/hash.ts'
import type { JsonObject } from '../../domain/json.ts'
import type { Property } from '../../domain/property.ts'
import { caseFrom } from '../case-file.ts'
import type { Lab } from '../lab.ts'
import type { Failures } from '../outcomes.ts'
import { makeTrials, measuredOf, runsPerTrial, type Trial } from '../trials.ts'
import { withOnly } from '../with-only.ts'
import { type Anchors, keepsAnchors } from './anchors.ts'
import type { Likeness } from './likeness.ts'
import { PART_KINDS, type Parts, partsOf } from './parts.ts'
import { cleanRunsNeeded, hasRisen, stillFails } from './rates.ts'

export interface Quarry {
  property: Property
  anchors: Anchors
  /** Whether the case's own failures come with a crash. If not, a candidate that crashes is not the same failure. */
  crashes: boolean
  /** The case's own failures, and how like them another is. */
  before: Failures
  likenessOf(this: void, trial: Trial): Likeness
}

const LARGEST_BATCH = 8

/** Removes parts of a case while it still fails: delta debugging, with a statistical test for each candidate. */
export class Search {
  /** The case as it began, and after each removal. */
  readonly steps: JsonObject[]
  candidates = 0
  /** Whether it had to stop while there were candidates left. */
  cutShort = false
  /** The evidence of the first candidate that was not taken because it fails in another way. */
  otherFailure?: string
  readonly #lab: Lab
  readonly #quarry: Quarry
  readonly #floorRuns: number
  readonly #trials = new Map<string, Trial[]>()

  /** It stops when the lab has only `floorRuns` left. */
  constructor(lab: Lab, start: JsonObject, quarry: Quarry, floorRuns: number) {
    this.steps = [start]
    this.#lab = lab
    this.#quarry = quarry
    this.#floorRuns = floorRuns
  }

  get best(): JsonObject {
    return this.steps.at(-1)!
  }

  /** Goes over all parts until nothing more can go. `rate` is how often the case is taken to fail. */
  async exhaust(rate: number): Promise<void> {
    let known = 0
    while (known < this.steps.length && !this.cutShort) {
      known = this.steps.length
      for (const kind of PART_KINDS) {
        let lists = partsOf(kind, this.best, this.#quarry.property)
        for (let at = 0; at < lists.length && !this.cutShort; at++) {
          if (await this.#reduce(lists[at]!, rate)) lists = partsOf(kind, this.best, this.#quarry.property)
        }
      }
    }
  }

  /** Those of these tools without which the case still fails, all at once. No step is taken: a case cannot drop them. */
  async needlessTools(testCase: Case, names: string[], rate: number): Promise<string[]> {
    const needless: string[] = []
    for (const name of names) {
      const tools = Object.entries(testCase.tools).filter(([other]) => other !== name && !needless.includes(other))
      if (await this.#test({ ...testCase, tools: Object.fromEntries(tools) }, [], rate)) needless.push(name)
    }
    return needless
  }

  /** A trial as this search counts it. */
  counted(trial: Trial): Trial {
    return trial.crashed && !this.#quarry.crashes ? { ...trial, status: 'error' } : trial
  }

  /** Tries to drop all the parts, then each half, each quarter and so on. Returns whether any went. */
  async #reduce(parts: Parts, rate: number): Promise<boolean> {
    let kept = Array.from({ length: parts.count }, (_, index) => index)
    for (let size = parts.count; size >= 1; size = size === 1 ? 0 : Math.ceil(size / 2)) {
      for (let from = 0; from < kept.length && !this.cutShort;) {
        const fewer = kept.toSpliced(from, size)
        if (fewer.length >= parts.least && (await this.#take(parts.keeping(fewer), rate))) kept = fewer
        else from += size
      }
    }
    return kept.length < parts.count
  }

  async #take(written: JsonObject, rate: number): Promise<boolean> {
    const { property, anchors } = this.#quarry
    const candidate = await caseFrom(this.#lab.suite, written, this.#lab.host)
    if (!candidate || !keepsAnchors(candidate, anchors)) return false
    const key = hashOf(written)
    if (!this.#trials.has(key)) this.candidates++
    const trials = this.#trials.get(key) ?? []
    this.#trials.set(key, trials)
    const fails = await this.#test(withOnly(candidate, property.id), trials, rate)
    if (fails) this.steps.push(written)
    return fails
  }

  /** It must fail as the case did, and not have gained a failure that is commoner than all of the case's own. */
  #failsAsBefore(trials: Trial[], rate: number): boolean | undefined {
    const { before, likenessOf } = this.#quarry
    const { runs } = measuredOf(trials)
    const failures = trials.filter(({ status }) => status === 'fail')
    const likenesses = failures.map(likenessOf)
    const alike = likenesses.filter((likeness) => likeness !== 'unlike').length
    const others = failures.filter((_, index) => likenesses[index] !== 'same')
    const fails = stillFails({ failed: alike, runs }, rate)
    const risen = hasRisen({ failed: others.length, runs }, before)
    if (risen || (fails === false && stillFails({ failed: failures.length, runs }, rate))) {
      this.otherFailure ??= others[0]?.evidence
      return false
    }
    return fails && risen === undefined ? undefined : fails
  }

  async #test(candidate: Case, trials: Trial[], rate: number): Promise<boolean> {
    const { property } = this.#quarry
    const needed = cleanRunsNeeded(rate)
    for (;;) {
      const measured = measuredOf(trials)
      const fails = this.#failsAsBefore(trials, rate)
      // A candidate that mostly ends in error would make a case that does not run.
      const isBroken = measured.errors > 3 * measured.runs
      if (isBroken && measured.errors >= Math.min(needed, LARGEST_BATCH)) return false
      if (fails !== undefined) return fails && !isBroken

      const affordable = Math.floor((this.#lab.runsLeft - this.#floorRuns) / runsPerTrial(candidate, property))
      if (affordable < 1 || this.cutShort) {
        this.cutShort = true
        return false
      }
      const toClear = measured.failed === 0 ? needed - measured.runs : Infinity
      const count = Math.min(affordable, toClear, LARGEST_BATCH, Math.ceil(3.5 / rate))
      const made = await makeTrials(this.#lab, candidate, property, count)
      if (made.length === 0) this.cutShort = true
      trials.push(...made.map((trial) => this.counted(trial)))
    }
  }
}
