import fs from 'node:fs'
import path from 'node:path'
import type { Case } from '../../domain/case.ts'
import { hashOf } from '../../domain/hash.ts'
import type { Host } from '../../domain/host.ts'
import { type Problem, UsageError } from '../../domain/problem.ts'
import type { Fault } from '../../domain/run.ts'
import type { Suite } from '../../domain/suite.ts'
import { code, plural } from '../../domain/text.ts'
import { DAY_MS } from '../../facts/calendar.ts'
import type { Redactor } from '../../redaction/redactor.ts'
import { unwritable } from '../../redaction/unwritable.ts'
import { createWriter } from '../../redaction/writer.ts'
import { toolIdentity } from '../inspect-world.ts'
import type { Notices } from '../notices.ts'
import type { Attempt } from '../world-types.ts'
import { Player } from './player.ts'
import { readRecording, type RecordedCase, type RecordedRun, RECORDING_FORMAT } from './recording.ts'

const MAX_AGE_DAYS = 90

/** The recordings that a job replays, or makes. */
export class Recordings {
  readonly #suite: Suite
  readonly #host: Host
  readonly #redactor: Redactor
  readonly #notices: Notices
  readonly #originals: Map<string, Case>
  readonly #stored = new Map<string, Map<string, RecordedCase> | undefined>()
  readonly #made = new Map<string, Map<string, RecordedCase>>()

  constructor(suite: Suite, job: { host: Host; redactor: Redactor; notices: Notices }) {
    this.#suite = suite
    this.#host = job.host
    this.#redactor = job.redactor
    this.#notices = job.notices
    this.#originals = new Map(suite.cases.map((testCase) => [testCase.id, testCase]))
  }

  /** Throws a `UsageError` for the files that cannot be replayed, or written, before a run is spent. */
  verify(cases: Case[], record: boolean): void {
    const problems: Problem[] = []
    for (const [file, { place }] of new Map(cases.map((testCase) => [this.#fileOf(testCase), testCase]))) {
      try {
        const stored = this.#read(file)
        if (record) checkWritable(file)
        else if (!stored) {
          const message = `The recording ${code(path.relative(this.#suite.dir, file))} does not exist.`
          problems.push({ place, message, remedy: 'Make it with `passband run --record`.' })
        }
      } catch (error) {
        if (!(error instanceof UsageError)) throw error
        problems.push(...error.problems)
      }
    }
    if (problems.length > 0) throw new UsageError(problems)
  }

  /** The recorded runs are played in turn. */
  player({ case: testCase, run }: Attempt): Player | Fault {
    const recorded = this.#read(this.#fileOf(testCase))?.get(testCase.id)
    const variant = variantOf(testCase, this.#originals.get(testCase.id), this.#redactor.steady)
    const runsOf = (hash?: string): RecordedRun[] => recorded?.runs.filter((made) => made.variant?.hash === hash) ?? []
    const own = variant ? runsOf(variant.hash) : []
    // The results that the unchanged tools gave would undo a relation's change of them.
    const usual = testCase.tools_changed ? [] : runsOf()
    const runs = own.length > 0 ? own : usual
    const chosen = runs[(run - 1) % runs.length]
    if (!recorded || !chosen) {
      const what = testCase.tools_changed ? 'this case with these tools' : 'this case'
      const message = `The recording has no run of ${what}. Make one with ${code(`passband run --record --case ${testCase.id}`)}.`
      return { kind: 'unavailable', message }
    }
    this.#reportStale(testCase, recorded)
    const exact = testCase.environment.mode === 'replay'
    if (exact && runs.every(({ exchanges }) => exchanges.length === 0)) {
      const message =
        'The recording holds no call of a model, so an exact replay could not keep the model from being called live. ' +
        "Send the application's calls through the gateway and record again, or use the mode `replay_dependencies`."
      return { kind: 'unavailable', message }
    }
    if (exact) this.#notices.add('exact_replay', testCase.id)
    return new Player(testCase, chosen, [...own, ...usual], this.#redactor.steady)
  }

  add(testCase: Case, run: RecordedRun): void {
    const file = this.#fileOf(testCase)
    const cases = this.#made.get(file) ?? new Map<string, RecordedCase>()
    this.#made.set(file, cases)
    const { id, environment } = testCase
    const recordedAt = this.#host.now().toISOString()
    const recorded = cases.get(id) ?? { id, recorded_at: recordedAt, model: environment.model, runs: [] }
    cases.set(id, recorded)
    recorded.runs.push({ ...run, variant: variantOf(testCase, this.#originals.get(id), this.#redactor.steady) })
  }

  /** A file keeps the cases that this job did not record. */
  save(): void {
    const writer = createWriter(this.#redactor)
    for (const [file, made] of this.#made) {
      const order = (run: RecordedRun): string => run.variant?.hash ?? ''
      for (const { runs } of made.values()) runs.sort((a, b) => byText(order(a), order(b)) || a.run - b.run)
      // Read anew: another shard may have written it since this job began.
      const cases = [...new Map([...(readRecording(file) ?? []), ...made]).values()].toSorted((a, b) =>
        byText(a.id, b.id),
      )
      try {
        // It is redacted already, and secrets are masked once more. The ids of the cases stay whole.
        writer.json(file, { format: RECORDING_FORMAT, cases }, 2)
      } catch (error) {
        throw new UsageError(unwritable(file, error))
      }
      this.#host.info(`Recorded ${plural(made.size, 'case')} in ${path.relative(this.#host.cwd, file)}`)
    }
    this.#made.clear()
  }

  #fileOf({ environment }: Case): string {
    return path.resolve(this.#suite.dir, environment.recording ?? '')
  }

  #read(file: string): Map<string, RecordedCase> | undefined {
    if (!this.#stored.has(file)) this.#stored.set(file, readRecording(file))
    return this.#stored.get(file)
  }

  #reportStale({ id, gateway, environment }: Case, recorded: RecordedCase): void {
    const ageDays = (this.#host.now().getTime() - Date.parse(recorded.recorded_at)) / DAY_MS
    if (ageDays > (gateway?.replay?.max_age_days ?? MAX_AGE_DAYS)) {
      this.#notices.add('old_recording', id, `recorded on ${recorded.recorded_at.slice(0, 10)}`)
    }
    if (recorded.model !== environment.model) {
      this.#notices.add('recording_other_model', id, `${recorded.model ?? 'none'} → ${environment.model ?? 'none'}`)
    }
  }
}

function byText(a: string, b: string): number {
  return Number(a > b) - Number(a < b)
}

function checkWritable(file: string): void {
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true })
    fs.accessSync(path.dirname(file), fs.constants.W_OK)
  } catch (error) {
    throw new UsageError(unwritable(file, error))
  }
}

/** What tells a relation's changed copy from the suite's case. A shuffle is drawn anew in each job, so order is apart. */
function variantOf(testCase: Case, original: Case | undefined, redactor: Redactor): RecordedRun['variant'] {
  if (!original || testCase === original) return undefined
  if (!testCase.tools_changed && requestOf(testCase) === requestOf(original)) return undefined
  const { context = [], ...given } = redactor.value({
    input: testCase.input,
    turns: testCase.turns,
    context: testCase.context,
    vars: testCase.environment.vars,
    tools: testCase.tools_changed && toolIdentity(testCase.tools),
  })
  const documents = context.map(hashOf).toSorted()
  return { hash: hashOf({ ...given, documents }), context_ids: context.map(({ id }) => id) }
}

function requestOf({ input, turns, context, environment }: Case): string {
  return hashOf({ input, turns, context, vars: environment.vars })
}
