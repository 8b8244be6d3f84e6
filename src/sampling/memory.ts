import type { Shelf } from '../baseline/shelf.ts'
import type { CheckItem } from '../checking/run-checks.ts'
import type { Case } from '../domain/case.ts'
import { hashOf } from '../domain/hash.ts'
import type { CheckedRun, Run } from '../domain/run.ts'
import { Answers, type StoredExchange, type StoredRun } from '../domain/stored-run.ts'
import { redactRun } from '../redaction/redact-run.ts'
import type { Redactor } from '../redaction/redactor.ts'
import { mapText } from '../world/replay/embedded-json.ts'
import { isUnaltered, Tape } from '../world/replay/tape.ts'

/** A run on its way to the checks, with what will be stored beside it. */
export interface Made extends CheckItem {
  stored?: Omit<StoredRun, 'run'>
}

/** A stored run that a new one plays against. With `before`, it is one of the base's, and had those outcomes. */
export interface Partner {
  stored: StoredRun
  before?: StoredRun['before']
}

/** What all the sides of a job remember by. */
export interface Remembering {
  /** Each run is added as it finishes. A run that is there already is not made again. */
  journal: Shelf
  redactor: Redactor
  /** Makes the ids of this job's runs differ from those of every job that the baseline has runs of. */
  salt: string
  now(this: void): Date
}

export interface Recall {
  /** The stored runs that run number `run` of a case plays against, the preferred one first. */
  partners?(testCase: Case, run: number): Partner[]
  /** A request that no partner has is not sent. */
  offline?: boolean
  /** Told of a first request that matched none of a partner's. */
  onMiss?(testCase: Case, stored: StoredRun, tape: Tape): void
}

type Make = (tape: Tape, seed: number) => Promise<CheckItem>

/** Keeps a side from paying for a run twice, and keeps each run that it makes. */
export class Memory {
  readonly #side: string
  readonly #job: Remembering
  readonly #recall: Recall

  constructor(side: string, job: Remembering, recall: Recall = {}) {
    this.#side = side
    this.#job = job
    this.#recall = recall
  }

  /** The run as an interrupted job, or a shard, left it. One that could not be made then is due again. */
  finished(testCase: Case, run: number): StoredRun | undefined {
    const { journal } = this.#job
    const entry = journal.find(this.#side, testCase, run)
    const stored = entry && journal.read(entry)
    return stored && (stored.run.error?.kind ?? 'crash') === 'crash' ? stored : undefined
  }

  /** Makes a run against its partners, with the seed that they had. */
  async play(testCase: Case, number: number, ownSeed: number, make: Make): Promise<Made> {
    const partners = this.#recall.partners?.(testCase, number) ?? []
    const stored = partners.map((partner) => partner.stored)
    let tape = new Tape(stored, this.#recall.offline)
    const [first] = tape.matching
    const seed = first?.run.seed ?? ownSeed
    let item = await make(tape, seed)
    if (item.run.error && tape.refused) item = await make((tape = new Tape([])), seed)
    if (first && tape.played === 0 && tape.live > 0) this.#recall.onMiss?.(testCase, first, tape)

    const matched = tape.played > 0 ? partners.filter((one) => tape.matching.includes(one.stored)) : []
    const partner = matched.find(({ before }) => before) ?? matched[0]
    const whole = tape.live === 0
    const run = partner && whole ? withLatencyOf(partner.stored.run, item.run) : item.run
    const { exchanges } = tape
    return {
      ...item,
      run: partner ? { ...run, reused: { of: partner.stored.id, whole } } : run,
      answers: new Answers(Object.assign({}, ...stored.map(({ answers }) => answers)) as Record<string, string>),
      stored: {
        ...this.#label(testCase, run),
        ...(partner && whole && { at: partner.stored.at, before: partner.before }),
        ...(exchanges && { exchanges, request: tape.request }),
      },
    }
  }

  /** A run that exists already, on its way to the checks. */
  existing(testCase: Case, run: Run): Made {
    const answers = this.#recall.partners?.(testCase, run.run).map(({ stored }) => stored.answers) ?? []
    const earlier = Object.assign({}, ...answers) as Record<string, string>
    return { case: testCase, run, answers: new Answers(earlier), stored: this.#label(testCase, run) }
  }

  /** Keeps a run that must wait for a judge, so that a job which ends meanwhile has not lost it. */
  keepUnchecked({ run, stored, followUps }: Made): void {
    const { journal, redactor } = this.#job
    if (!stored || followUps || redactor.value(run) !== run) return
    journal.add(sealed({ ...stored, unchecked: true, run: { ...run, outcomes: {}, metrics: {} } }, redactor))
  }

  /** `run` is redacted. */
  keep({ stored, answers }: Made, run: CheckedRun, altered: boolean): void {
    if (!stored) return
    const all = { ...stored.answers, ...answers?.given }
    const kept = { ...stored, run, ...(altered && { altered }), answers: all, unchecked: undefined }
    this.#job.journal.add(sealed(kept, this.#job.redactor))
  }

  #label({ id, hash }: Case, { run, seed }: Run): Omit<StoredRun, 'run'> {
    const { salt, now } = this.#job
    const side = this.#side
    return { id: hashOf([salt, side, id, run, seed]).slice(0, 12), side, hash, at: now().toISOString() }
  }
}

/** A stored run, on its way to be checked again. */
export function madeFrom(testCase: Case, { run, ...stored }: StoredRun, moreAnswers?: Record<string, string>): Made {
  const { outcomes: _o, metrics: _m, observed: _v, claims: _c, check_usage: _u, follow_ups: _f, ...bare } = run
  return { case: testCase, run: bare, stored, answers: new Answers({ ...moreAnswers, ...stored.answers }) }
}

/** Masks a stored run once more, for what has been learnt since it was kept. */
export function maskedAgain(stored: StoredRun, redactor: Redactor): StoredRun {
  const run = redactRun(stored.run, redactor)
  return sealed(run === stored.run ? stored : { ...stored, run, altered: true }, redactor)
}

/** Without the responses and answers that masking would change. A stream that masking cannot read is judged by the run that it became. */
function sealed(stored: StoredRun, redactor: Redactor): StoredRun {
  const isClean = stored.exchanges?.every(
    (exchange) => isUnaltered(exchange, redactor.text) && !(isOpaque(exchange) && stored.altered),
  )
  const answers = Object.entries(stored.answers ?? {}).filter(([, text]) => mapText(text, redactor.text) === text)
  return {
    ...stored,
    exchanges: isClean ? stored.exchanges : undefined,
    request: isClean ? redactor.value(stored.request) : undefined,
    answers: answers.length > 0 ? Object.fromEntries(answers) : undefined,
  }
}

function isOpaque({ response }: StoredExchange): boolean {
  return response.base64 === true || response.content_type.includes('ndjson')
}

/** A stored response comes at once, so the run took at least as long as the one that waited for it. */
function withLatencyOf(stored: Run, run: Run): Run {
  const slower = <Timed extends { latency_ms?: number }>(now: Timed, then: Timed | undefined): Timed =>
    now.latency_ms === undefined ? now : { ...now, latency_ms: Math.max(now.latency_ms, then?.latency_ms ?? 0) }
  const turns = run.turns?.map((turn, index) => slower(turn, stored.turns?.[index]))
  return { ...slower(run, stored), ...(turns && { turns }) }
}
