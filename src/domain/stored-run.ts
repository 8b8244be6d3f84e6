import type { Json } from './json.ts'
import type { CheckedRun, Status } from './run.ts'

/** Stands in for a key that the job does not have. No request that carries it is sent. */
export const PLACEHOLDER_KEY = 'passband-placeholder'

/** A model's response, kept so that the same request need not be paid for again. */
export interface StoredExchange {
  /** A digest of the request, its upstream and the headers that change behaviour. */
  key: string
  path: string
  response: { status: number; content_type: string; body: string | string[]; base64?: boolean }
}

/** A line of a store of runs. */
export interface StoredRun {
  /** `baseline.json` names its runs by this. */
  id: string
  side: string
  /** The case's hash. */
  hash: string
  /** When the model gave its responses. */
  at: string
  run: CheckedRun
  /** Masking has changed it, so it is not checked again. */
  altered?: true
  /** It waited for a judge, and has no outcomes. */
  unchecked?: true
  /** All that the run asked of its model. Absent if any of it cannot be given again. */
  exchanges?: StoredExchange[]
  /** Its first request, for telling why a later one does not match. */
  request?: Json
  /** By a digest of the question: what judges and embedders answered. */
  answers?: Record<string, string>
  /** If it was given all the responses of one of the base's runs: that run's outcomes. */
  before?: Record<string, Status>
}

/** What judges and embedders have answered about one run. */
export class Answers {
  readonly given: Record<string, string> = {}
  /** Set when a question had no stored answer, and no key with which to ask it. */
  lackedKey = false
  readonly #earlier: Record<string, string>
  readonly #asked = new Map<string, number>()

  constructor(earlier: Record<string, string> = {}) {
    this.#earlier = earlier
  }

  /** A question that is asked again, as for a vote, has an answer of its own each time. */
  async recall(question: string, ask: () => Promise<string>): Promise<string> {
    const times = (this.#asked.get(question) ?? 0) + 1
    this.#asked.set(question, times)
    const key = `${question}.${times}`
    return (this.given[key] = this.#earlier[key] ?? (await ask()))
  }
}
