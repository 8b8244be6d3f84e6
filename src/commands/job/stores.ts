import fs from 'node:fs'
import path from 'node:path'
import { CHANGE_RUNS_FILE, writeRunStore } from '../../baseline/run-store.ts'
import { Shelf, type Shelved } from '../../baseline/shelf.ts'
import type { Baseline } from '../../domain/baseline.ts'
import type { Case } from '../../domain/case.ts'
import type { KnownFinding } from '../../domain/findings.ts'
import { jsonText } from '../../domain/json.ts'
import { messageOf } from '../../domain/problem.ts'
import type { StoredRun } from '../../domain/stored-run.ts'
import { DAY_MS } from '../../facts/calendar.ts'
import { maskedAgain, type Partner } from '../../sampling/memory.ts'
import type { Prepared } from './prepare.ts'

/** The side under which the journal keeps what judges said when a run of the baseline was checked again. */
export const CHECKED_AGAIN = 'stored'

/** After this, a pull request's earlier runs no longer speak for today's model. */
const EARLIER_RUNS_MS = 7 * DAY_MS

/** The runs that earlier jobs paid for. Each store is fetched when it is first needed. One that is damaged is not used. */
export class Stores {
  readonly findings: KnownFinding[] = []
  /** Each is set once it has been opened, if there is one. */
  ofBaseline: Shelf | undefined
  #earlier: Shelf | undefined
  readonly #job: Prepared
  readonly #opened = new Set<string>()

  constructor(job: Prepared) {
    this.#job = job
  }

  async openBaseline(): Promise<void> {
    const { baseline } = this.#job.options
    const found = baseline && (await this.#open('baselineRuns'))
    if (found?.header.baseline === baseline?.created_at) this.ofBaseline ??= found?.shelf
    else found?.shelf.close()
  }

  async openEarlier(): Promise<void> {
    this.#earlier ??= (await this.#open('earlierRuns'))?.shelf
  }

  /** What an earlier push of this change made as this run. */
  earlier(side: string, testCase: Case, run: number): Partner[] {
    const entry = this.#earlier?.find(side, testCase, run)
    return entry && this.#isRecent(entry) ? [{ stored: this.#earlier!.read(entry) }] : []
  }

  earlierAnswers(id: string): StoredRun['answers'] {
    const entry = this.#earlier?.get(id)
    return entry && this.#earlier!.read(entry).answers
  }

  /** Keeps what this job and the earlier pushes paid for. With `whole`, as for a shard, it keeps every run. */
  async packChange(journal: Shelf, whole: boolean): Promise<void> {
    const isKept = (entry: Shelved): boolean => whole || (entry.useful && this.#isRecent(entry))
    const inherited = (this.#earlier?.all() ?? []).filter((entry) => isKept(entry) && !journal.get(entry.id))
    const own = journal.all().filter(isKept)
    const earlier = this.#earlier
    function* runs(): Generator<StoredRun> {
      for (const entry of inherited) yield earlier!.read(entry)
      for (const entry of own) {
        const stored = journal.read(entry)
        // The base's store has these responses.
        if (whole || !stored.before) yield stored
        else if (stored.run.check_usage) yield { ...stored, exchanges: undefined, request: undefined }
      }
    }
    const file = path.join(this.#job.options.out, CHANGE_RUNS_FILE)
    if (!whole && runs().next().done) fs.rmSync(file, { force: true })
    else await this.#write(file, {}, runs())
  }

  /** Keeps the runs that the baseline names. `outdated` are the cases whose earlier requests are no longer made. */
  async packBaseline(file: string, baseline: Baseline, journal: Shelf, outdated: ReadonlySet<string>): Promise<void> {
    const isNew = (id: string | undefined): boolean => (journal.get(id)?.side ?? CHECKED_AGAIN) !== CHECKED_AGAIN
    const ids = [...baseline.cases.values()].flatMap(({ runs }) => runs.flatMap(({ id }) => id ?? []))
    if (!ids.every(isNew)) await this.openBaseline()
    const old = this.ofBaseline
    function* runs(): Generator<StoredRun> {
      for (const id of ids) {
        const [own, earlier] = [journal.get(id), old?.get(id)]
        if (isNew(id)) yield journal.read(own!)
        else if (earlier) {
          const stored = old!.read(earlier)
          const answers = own ? journal.read(own).answers : stored.answers
          const isOutdated = outdated.has(stored.run.case_id)
          yield { ...stored, answers, ...(isOutdated && { exchanges: undefined, request: undefined }) }
        }
      }
    }
    await this.#write(file, { baseline: baseline.created_at }, runs())
  }

  close(): void {
    this.ofBaseline?.close()
    this.#earlier?.close()
  }

  #isRecent({ at }: Shelved): boolean {
    return this.#job.startedAt.getTime() - Date.parse(at) <= EARLIER_RUNS_MS
  }

  async #open(source: 'baselineRuns' | 'earlierRuns'): Promise<Awaited<ReturnType<typeof Shelf.unpack>> | undefined> {
    const { options, host } = this.#job
    if (this.#opened.has(source)) return undefined
    this.#opened.add(source)
    try {
      const file = await options[source]?.()
      return file === undefined ? undefined : await Shelf.unpack(file)
    } catch (error) {
      host.signal.throwIfAborted()
      this.findings.push({ kind: 'damaged_runs', detail: messageOf(error).split('\n')[0]! })
      return undefined
    }
  }

  async #write(file: string, header: { baseline?: string }, runs: Iterable<StoredRun>): Promise<void> {
    const { redactor } = this.#job
    function* lines(): Generator<string> {
      for (const stored of runs) yield jsonText(redactor.learnt() > 0 ? maskedAgain(stored, redactor) : stored)
    }
    await writeRunStore(file, header, lines()).catch((error: unknown) => {
      this.findings.push({ kind: 'runs_not_stored', detail: messageOf(error) })
    })
  }
}
