import { withFresh } from '../../baseline/pool-case.ts'
import type { Pool, PooledCase } from '../../domain/baseline.ts'
import type { Case } from '../../domain/case.ts'
import type { KnownFinding } from '../../domain/findings.ts'
import { isRated } from '../../domain/property.ts'
import type { RunRecord, Status } from '../../domain/run.ts'
import type { StoredRun } from '../../domain/stored-run.ts'
import type { Tally } from '../../domain/tally.ts'
import { clip, code } from '../../domain/text.ts'
import { isComparable, pooledCase } from '../../gate/comparison.ts'
import { flatEnvironment } from '../../gate/environment.ts'
import { completedRuns, hasCompletedRun } from '../../gate/outcomes.ts'
import { planOf } from '../../gate/planned-runs.ts'
import { countRuns } from '../../gate/series.ts'
import { madeFrom, type Made, Memory, type Partner } from '../../sampling/memory.ts'
import type { Side } from '../../sampling/side.ts'
import { baseRunsFor, type Gaps, owedComparison } from './gaps.ts'
import type { OtherCommit } from './other-commit.ts'
import { CHECKED_AGAIN } from './stores.ts'
import { failureToOpen, type Work } from './work.ts'

const BASE = 'base'

/**
 * What the change is held against. It is the baseline, with new and edited properties checked on its stored runs, and
 * with runs of the base commit for what it still lacks. Those grow as the change's do.
 */
export class Reference {
  /** Undefined while there is nothing to compare with. */
  pool: Pool | undefined
  /** The base commit, if it was looked at. */
  commit: OtherCommit | undefined
  readonly #work: Work
  readonly #gaps: Gaps
  readonly #standIns = new Map<Case, Tally>()
  readonly #checked = new Map<Case, { tally: Tally; count: number }>()
  #base: Side | undefined
  #stored: Side | undefined
  #failure: string | undefined

  constructor(work: Work, gaps: Gaps) {
    this.#work = work
    this.#gaps = gaps
    const { baseline } = work.job.options
    this.pool = baseline && { ...baseline, cases: new Map(baseline.cases) }
  }

  /** Makes the base's first runs. The gate's tests are fixed after this. */
  async open(): Promise<void> {
    const { job } = this.#work
    const { unanswered, recheckable } = this.#gaps
    if (unanswered.length > 0) await this.#openBase(unanswered)
    const firstRuns = (cases: Iterable<Case>): Map<Case, number> =>
      new Map(Array.from(cases, (one) => [one, job.kind === 'check' ? planOf(one).first : Infinity]))
    await this.#runBase(firstRuns(this.#standIns.keys()))
    for (const [testCase, tally] of this.#standIns) if (!hasCompletedRun(tally)) this.#standIns.delete(testCase)
    this.#openStored([...recheckable.keys()].filter((one) => !this.#standIns.has(one)))
    await this.#checkStored(firstRuns(this.#checked.keys()))
    await this.#stored?.checkCases()
    this.#update()
  }

  /** Brings the base up to what so many runs of the change need. */
  async keepUpWith(headRuns: ReadonlyMap<Case, number>): Promise<void> {
    await this.#runBase(headRuns)
    await this.#checkStored(headRuns)
    this.#update()
  }

  /** Whether the case is held against runs that this job made, and no others. */
  isOfToday(testCase: Case): boolean {
    return pooledCase(testCase, this.pool)?.today === true
  }

  /** How many runs of the base a case can play against. */
  playable(testCase: Case): number {
    return this.#standIns.get(testCase)?.runs.length ?? this.#storedRuns(testCase).length
  }

  /** The base's run that run number `run` of the change plays against. */
  partner(testCase: Case, run: number): Partner[] {
    const standIn = this.#standIns.get(testCase)
    if (!standIn) return this.#storedPartner(testCase, run)
    const { journal } = this.#work.remembering
    const record = standIn.runs[run - 1]
    const entry = journal.get(record?.id)
    const twin = this.commit!.twinOf(testCase)
    const had = (id: string): boolean =>
      twin?.hash === testCase.hash && twin.property_hashes[id] === testCase.property_hashes[id]
    return entry ? [{ stored: journal.read(entry), before: outcomesBefore(testCase, record!, had) }] : []
  }

  /** The newest runs that the case is held against, as far as they are stored. */
  async newestRuns(testCase: Case, count: number): Promise<StoredRun[]> {
    const { stores, remembering } = this.#work
    const runs = this.#standIns.get(testCase)?.runs ?? pooledCase(testCase, this.pool)?.runs ?? []
    if (runs.length > 0 && !this.#standIns.has(testCase)) await stores.openBaseline()
    const shelf = this.#standIns.has(testCase) ? remembering.journal : stores.ofBaseline
    // After a change of the prompt, only the runs that still hold their responses are of the current one.
    const current = runs.filter(({ id }) => shelf?.get(id)?.playable)
    return (current.length > 0 ? current : runs)
      .slice(-count)
      .flatMap(({ id }) => (shelf?.get(id) ? shelf.read(shelf.get(id)!) : []))
  }

  /** The runs that were made at the base commit. */
  get baseRuns(): number {
    return this.#base?.ledger.tallies.reduce((sum, { runs }) => sum + runs.length, 0) ?? 0
  }

  findings(): KnownFinding[] {
    const { job } = this.#work
    const isCompared = (testCase: Case): boolean => {
      const pooled = pooledCase(testCase, this.pool)
      const isHeld = ({ id }: { id: string }): boolean =>
        isComparable(testCase, pooled, id) && countRuns(pooled.runs, [id]).runs > 0
      return pooled !== undefined && testCase.properties.filter(isRated).every(isHeld)
    }
    const uncompared = this.#gaps.unanswered.filter((one) => !isCompared(one))
    const owed = uncompared.length > 0 ? owedComparison(job, uncompared, this.commit!) : []
    const behind = [...this.#gaps.outdated].filter((one) => !this.#standIns.has(one) && isCompared(one))
    const of = (cases: Case[]): { cases: string[]; why: string } => ({
      cases: cases.map(({ id }) => id),
      why: this.#whyNot(cases[0]!),
    })
    const findings: KnownFinding[] = behind.length > 0 ? [{ kind: 'outdated_baseline', ...of(behind) }] : []
    if (owed.length === 0) return findings
    if (job.options.acceptedBy !== undefined) return [...findings, { kind: 'uncompared_accepted', ...of(owed) }]
    return [...findings, { kind: 'uncompared', verdict: 'error', ...of(owed) }]
  }

  #whyNot(testCase: Case): string {
    const fault = this.#base?.ledger.tallies.find((tally) => tally.case === testCase)?.fault?.error
    const failed = fault && `Its runs of the base commit ended in error: ${code(clip(fault.message, 300))}.`
    const ended = this.#work.sides.sampling.meter.ended() && 'The budget ended before the base commit was run.'
    return (
      this.commit?.whyNot(testCase) ?? this.#failure ?? failed ?? ended ?? 'The base commit gave no outcome for it.'
    )
  }

  async #openBase(wanted: Case[]): Promise<void> {
    const { job, sides, stores, remembering } = this.#work
    const commit = (this.commit = await this.#work.baseCommit(job.options.baseCommit!))
    const cases = wanted.filter((one) => commit.whyNot(one) === undefined)
    if (!commit.application || cases.length === 0) return
    const partners = (one: Case, run: number): Partner[] =>
      job.options.reuse
        ? [...stores.earlier(BASE, one, run), ...this.#storedPartner(one, run)].map(({ stored }) => ({ stored }))
        : []
    const memory = new Memory(BASE, remembering, { partners })
    const base = sides.add({
      name: BASE,
      cases,
      application: commit.application,
      memory,
      baselineOutput: this.baselineOutput,
    })
    this.#failure = await failureToOpen(base)
    if (this.#failure !== undefined) return
    this.#base = base
    for (const tally of base.ledger.tallies) this.#standIns.set(tally.case, tally)
  }

  async #runBase(headRuns: ReadonlyMap<Case, number>): Promise<void> {
    const orders = [...headRuns].flatMap(([testCase, runs]) => {
      const tally = this.#standIns.get(testCase)
      return tally ? [{ tally, upTo: baseRunsFor(testCase, runs) }] : []
    })
    if (this.#base) await this.#work.sides.collect([{ side: this.#base, orders, stage: 'base commit' }])
  }

  #openStored(cases: Case[]): void {
    if (cases.length === 0) return
    const { job, sides, remembering } = this.#work
    const { recheckable, metrics } = this.#gaps
    const narrowed = cases.map((one) => ({ ...one, properties: recheckable.get(one)!.properties }))
    const suite = { ...job.suite, metrics: Object.fromEntries(metrics.map((name) => [name, job.suite.metrics[name]!])) }
    const memory = new Memory(CHECKED_AGAIN, remembering)
    this.#stored = sides.add(
      { name: CHECKED_AGAIN, cases: narrowed, memory, baselineOutput: this.baselineOutput },
      { suite },
    )
    for (const [at, tally] of this.#stored.ledger.tallies.entries()) this.#checked.set(cases[at]!, { tally, count: 0 })
  }

  /** Free checks are made on all the stored runs at once. Those that ask a model are paced like runs. */
  async #checkStored(headRuns: ReadonlyMap<Case, number>): Promise<void> {
    const { stores, remembering } = this.#work
    const checker = await this.#stored?.checker()
    const due = [...headRuns].flatMap(([testCase, runs]) => {
      const checked = this.#checked.get(testCase)
      if (!checked) return []
      const upTo = runs !== Infinity && checker!.asksModels(checked.tally.case) ? baseRunsFor(testCase, runs) : Infinity
      const next = this.#gaps.recheckable.get(testCase)!.runs.slice(checked.count, upTo)
      checked.count += next.length
      return next.map(({ id }) => ({ testCase: checked.tally.case, id: id! }))
    })
    function* made(): Generator<Made> {
      for (const { testCase, id } of due) {
        const { run, hash, at, answers } = stores.ofBaseline!.read(stores.ofBaseline!.get(id)!)
        const resumed = remembering.journal.get(id)
        const more = { ...stores.earlierAnswers(id), ...(resumed && remembering.journal.read(resumed).answers) }
        // It was paid for by the job that made it.
        const free = { ...run, reused: { of: id, whole: true } }
        yield madeFrom(testCase, { id, side: CHECKED_AGAIN, hash, at, answers, run: free }, more)
      }
    }
    if (due.length > 0) await this.#stored!.check(made(), { stage: { name: 'stored runs', planned: due.length } })
  }

  #update(): void {
    const { suite, options, startedAt } = this.#work.job
    const runs = [...this.#standIns.values()].flatMap((tally) => tally.runs)
    // A checkout that was set up wrongly must not make the change look no worse.
    const isSound = runs.filter(({ error }) => error === 'crash').length <= suite.gate.max_error_rate * runs.length
    for (const [testCase, tally] of this.#standIns) {
      const old = this.#gaps.outdated.has(testCase) ? undefined : pooledCase(testCase, options.baseline)
      const fresh = isSound ? tally.runs : completedRuns(tally.runs)
      this.#set(testCase, {
        hash: testCase.hash,
        property_hashes: testCase.property_hashes,
        runs: withFresh(old ? comparableRuns(testCase, old) : [], fresh),
        caseOutcomes: {},
        samples: tally.samples,
        environment: flatEnvironment(this.commit!.application!.caseOf(testCase).environment, suite.secrets),
        updated_at: old?.updated_at ?? startedAt.toISOString(),
        growsTo: baseRunsFor(testCase, Infinity),
        today: !old && !fresh.some(({ reused }) => reused),
      })
    }
    for (const [testCase, { tally, count }] of this.#checked) {
      const old = pooledCase(testCase, options.baseline)!
      const again = new Map(tally.runs.map((run) => [run.id, run]))
      const hashes = tally.case.properties.map(({ id }) => [id, testCase.property_hashes[id]!] as const)
      const all = this.#gaps.recheckable.get(testCase)!.runs.length
      this.#set(testCase, {
        ...old,
        property_hashes: { ...old.property_hashes, ...Object.fromEntries(hashes) },
        runs: comparableRuns(testCase, old).map((run) => {
          const { outcomes, metrics } = again.get(run.id) ?? {}
          const own = this.#gaps.metrics.flatMap((name) =>
            metrics?.[name] === undefined ? [] : [[name, metrics[name]] as const],
          )
          return {
            ...run,
            outcomes: { ...run.outcomes, ...outcomes },
            metrics: { ...run.metrics, ...Object.fromEntries(own) },
          }
        }),
        caseOutcomes: { ...old.caseOutcomes, ...tally.caseOutcomes },
        growsTo: count < all ? all : undefined,
      })
    }
  }

  /** The gate holds on to a pooled case, so one that this has made is changed in place. */
  #set(testCase: Case, pooled: PooledCase): void {
    const { options, startedAt } = this.#work.job
    this.pool ??= { commit: options.baseCommit, created_at: startedAt.toISOString(), cases: new Map() }
    const held = this.pool.cases.get(testCase.id)
    if (held && held !== options.baseline?.cases.get(testCase.id)) Object.assign(held, pooled)
    else this.pool.cases.set(testCase.id, pooled)
  }

  /** The baseline's runs that hold their model's responses, the newest first. */
  #storedRuns(testCase: Case): RunRecord[] {
    const { stores, job } = this.#work
    const pooled = pooledCase(testCase, this.#standIns.has(testCase) ? job.options.baseline : this.pool)
    return (pooled?.runs ?? []).filter(({ id }) => stores.ofBaseline?.get(id)?.playable).reverse()
  }

  #storedPartner(testCase: Case, run: number): Partner[] {
    const { stores, job, remembering } = this.#work
    const record = this.#storedRuns(testCase)[run - 1]
    if (!record) return []
    const stored = stores.ofBaseline!.read(stores.ofBaseline!.get(record.id)!)
    const again = remembering.journal.get(record.id)
    const had = (id: string): boolean => isComparable(testCase, pooledCase(testCase, job.options.baseline), id)
    const answers = { ...stored.answers, ...(again && remembering.journal.read(again).answers) }
    return [{ stored: { ...stored, answers }, before: outcomesBefore(testCase, record, had) }]
  }

  readonly baselineOutput = (testCase: Case): string | undefined => {
    const samples = pooledCase(testCase, this.#work.job.options.baseline)?.samples ?? []
    return (samples.find(({ passed }) => passed) ?? samples[0])?.output
  }
}

/** The pooled runs without the outcomes of properties that have since been edited. */
function comparableRuns(testCase: Case, pooled: PooledCase): RunRecord[] {
  return pooled.runs.map((run) => ({
    ...run,
    outcomes: Object.fromEntries(Object.entries(run.outcomes).filter(([id]) => isComparable(testCase, pooled, id))),
  }))
}

/**
 * What a run must repeat. The violation of an invariant that the base did not have is the change's to answer for. A
 * rate whose outcome is not known cannot be repeated.
 */
function outcomesBefore(testCase: Case, { outcomes }: RunRecord, had: (id: string) => boolean): Record<string, Status> {
  const entries = testCase.properties.flatMap(({ id, severity }): [string, Status][] => {
    const status = Object.hasOwn(outcomes, id) ? outcomes[id] : undefined
    if (severity === 'distributional') return [[id, status ?? 'error']]
    return status && had(id) ? [[id, status]] : []
  })
  return Object.fromEntries(entries)
}
