import type { Case } from '../../domain/case.ts'
import { canonicalJson, type Json } from '../../domain/json.ts'
import type { ToolCall } from '../../domain/reply.ts'
import type { Document } from '../../domain/request.ts'
import type { Fault } from '../../domain/run.ts'
import { clip, code } from '../../domain/text.ts'
import type { Redactor } from '../../redaction/redactor.ts'
import type { Exchange } from '../gateway/exchange.ts'
import { protocolOf } from '../gateway/protocols/list.ts'
import { comparableForm, withoutLabels } from './comparable.ts'
import { differenceFromNearest } from './difference.ts'
import { mapOpened } from './embedded-json.ts'
import { fromRecorded, mapResponse } from './recorded-response.ts'
import type { RecordedCall, RecordedRun } from './recording.ts'

export const RECORD_AGAIN = 'If the change is intended, run `passband run --record`.'

/** Plays one recorded run back to one attempt. */
export class Player {
  readonly run: RecordedRun
  /** The id of the conversation that is being replayed, which is new in each run. */
  session?: string
  readonly #case: Case
  readonly #others: RecordedRun[]
  readonly #redactor: Redactor
  readonly #originals: Originals
  readonly #comparable: ReturnType<typeof comparableForm>
  readonly #played = new Set<object>()
  readonly #forms = new Map<object, { form: Json; key: string }>()

  constructor(testCase: Case, run: RecordedRun, all: RecordedRun[], redactor: Redactor) {
    this.run = run
    this.#case = testCase
    this.#others = all.filter((other) => other !== run)
    this.#redactor = redactor
    this.#comparable = comparableForm(testCase.gateway?.replay, (text) => redactor.text(text))
    this.#originals = new Originals(redactor)
    const { input, turns, context, expected, environment, tools, properties } = testCase
    const options = properties.map((property) => property.options)
    this.#originals.learn({ input, turns, context, expected, environment, tools, options } as unknown as Json)
  }

  get exact(): boolean {
    return this.#case.environment.mode === 'replay'
  }

  /** The documents that the application retrieved in this turn, if it said so. */
  retrieved(turn: number): Document[] | undefined {
    const documents = this.run.contexts[turn - 1]
    return documents ? this.#restored(documents) : undefined
  }

  /** The case's own documents, in the order in which a relation had shuffled them. */
  inRecordedOrder(documents: Document[]): Document[] {
    const ids = this.run.variant?.context_ids
    if (!ids || !this.exact) return documents
    const place = ({ id }: Document): number => ids.indexOf(this.#redactor.text(id))
    return documents.toSorted((a, b) => place(a) - place(b))
  }

  model(exchange: Exchange): Response | Fault {
    this.#originals.learn(exchange.request)
    const shape = ({ method, path, request }: Pick<Exchange, 'method' | 'path' | 'request'>): Json => ({
      endpoint: `${method} ${path}`,
      request: withoutLabels(request),
    })
    const found = this.#find(shape(exchange), this.run.exchanges, shape)
    if ('kind' in found) return { ...found, message: `The recording lacks a request to the model. ${found.message}` }
    const { response } = found
    return fromRecorded(
      this.#originals.any ? mapResponse(response, protocolOf(found), this.#originals.restore) : response,
    )
  }

  tool(call: ToolCall): RecordedCall | Fault {
    this.#originals.learn(call.arguments)
    const shape = ({ name, arguments: args }: ToolCall): Json => ({ tool: name, arguments: args })
    // A live model may repeat a call, or make one that only another recorded run made.
    const spare = this.exact
      ? []
      : [...this.run.tool_calls.toReversed(), ...this.#others.flatMap((run) => run.tool_calls)]
    const found = this.#find(shape(call), this.run.tool_calls, shape, spare)
    if (!('kind' in found)) return this.#restored(found)
    return { ...found, message: `The recording lacks this call of ${code(clip(call.name, 80))}. ${found.message}` }
  }

  /** Each entry is played once, in whatever order it is asked for: parallel requests have none. */
  #find<Entry extends object>(
    wanted: Json,
    entries: Entry[],
    shape: (entry: Entry) => Json,
    spare: Entry[] = [],
  ): Entry | Fault {
    const form = this.#comparable(wanted, this.session)
    const key = canonicalJson(form)
    const formOf = (entry: Entry): { form: Json; key: string } => this.#formOf(entry, shape)
    const unplayed = entries.filter((entry) => !this.#played.has(entry))
    const found = [...unplayed, ...spare].find((entry) => formOf(entry).key === key)
    if (found) {
      this.#played.add(found)
      return found
    }
    const repeated = entries.some((entry) => formOf(entry).key === key)
    const candidates = repeated ? [] : [...unplayed, ...spare].map((entry) => formOf(entry).form)
    const why = repeated
      ? 'It was made more often than when it was recorded.'
      : 'Nothing recorded is left to compare it with.'
    const detail = differenceFromNearest(candidates, form) ?? `${why}\n+ now: ${clip(key, 1000)}`
    return { kind: 'unavailable', message: RECORD_AGAIN, detail }
  }

  #formOf<Entry extends object>(entry: Entry, shape: (entry: Entry) => Json): { form: Json; key: string } {
    let known = this.#forms.get(entry)
    if (!known) {
      const form = this.#comparable(shape(entry), this.run.session)
      known = { form, key: canonicalJson(form) }
      this.#forms.set(entry, known)
    }
    return known
  }

  #restored<Value>(value: Value): Value {
    return this.#originals.any ? (mapOpened(value as Json, this.#originals.restore) as Value) : value
  }
}

/** A shorter stand-in, such as `000`, is shared by many values and occurs in ordinary text. */
const SHORTEST_RESTORED = 8

/**
 * The real values behind a recording's stand-ins, as far as the case and the application's requests show them. A
 * replayed model then answers about the address that it was asked about, and the case's properties hold as they did.
 */
class Originals {
  readonly #redactor: Redactor
  readonly #byStandIn = new Map<string, string>()

  constructor(redactor: Redactor) {
    this.#redactor = redactor
  }

  get any(): boolean {
    return this.#byStandIn.size > 0
  }

  learn(value: Json): void {
    mapOpened(value, (text) => {
      for (const [original, standIn] of this.#redactor.standIns(text)) {
        const telling = standIn.replaceAll(/[^\p{L}\p{N}]/gu, '').length >= SHORTEST_RESTORED
        if (telling && !this.#byStandIn.has(standIn)) this.#byStandIn.set(standIn, original)
      }
      return text
    })
  }

  readonly restore = (text: string): string => {
    let restored = text
    for (const [standIn, original] of this.#byStandIn) restored = restored.replaceAll(standIn, () => original)
    return restored
  }
}
