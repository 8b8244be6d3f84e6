import type { Case } from '../domain/case.ts'
import { canonicalJson, type Json } from '../domain/json.ts'
import type { Price } from '../domain/model.ts'
import type { Reply, ToolCall } from '../domain/reply.ts'
import type { Document, Request } from '../domain/request.ts'
import type { Fault, Run } from '../domain/run.ts'
import { ReplyError } from '../traces/message.ts'
import type { ReadReply } from '../traces/native/with-account.ts'
import { blame } from './blame.ts'
import { Gateway } from './gateway/gateway.ts'
import { modelRequest } from './gateway/model-request.ts'
import { createObserver, type Observed, type Observer } from './gateway/observe.ts'
import type { ModelRequest } from './gateway/exchange.ts'
import { withAskedCalls, withReportedCalls } from './merge-calls.ts'
import { driftOf } from './replay/drift.ts'
import { RECORD_AGAIN, type Player } from './replay/player.ts'
import { Recorder } from './replay/recorder.ts'
import type { Tape } from './replay/tape.ts'
import { isReusable, usesGateway, usesRecording, type SharedWorld, type Stage } from './stage.ts'
import { ToolDesk } from './tools/tool-desk.ts'
import { withObserved } from './with-observed.ts'
import type { Attempt, RunWorld } from './world-types.ts'

/** The world of one attempt at a run. */
export class AttemptWorld implements RunWorld, Stage {
  readonly job: SharedWorld
  readonly case: Case
  readonly clock?: string
  readonly player?: Player
  readonly tape?: Tape
  session?: string
  readonly tools: ToolDesk
  readonly fetch?: typeof fetch
  fault?: Fault
  /** Set once the attempt has ended with a reply. */
  replied = false
  /** Called when the attempt ends. */
  readonly onEnd: (() => void)[] = []

  readonly #recorder?: Recorder
  readonly #model?: { gateway: Gateway; observer: Observer }
  #turn = 1
  #ticks = 0
  #callsDone = 0
  #exchangesDone = 0

  constructor(job: SharedWorld, attempt: Attempt) {
    this.job = job
    this.case = attempt.case
    const recorded = usesRecording(this.case, job.record)
    if (recorded && job.record) this.#recorder = new Recorder(job, attempt)
    else if (recorded) {
      const player = job.recordings.player(attempt)
      if ('kind' in player) this.fault = player
      else this.player = player
    }
    this.clock = this.case.environment.clock ?? this.#recorder?.clock ?? this.player?.run.clock
    this.tools = new ToolDesk(this)
    if (isReusable(this.case) && !job.record) this.tape = attempt.tape
    if (!usesGateway(this.case, job.record) && !this.tape) return

    const observer = createObserver((model) => this.#priceOf(model), this.#redact)
    this.#model = { gateway: new Gateway(this), observer }
    this.fetch = async (input, init) => this.askModel(await modelRequest(input, init))
  }

  now(): Date {
    return this.clock === undefined ? this.job.host.now() : new Date(this.clock)
  }

  tick(): number {
    return ++this.#ticks
  }

  fail(fault: Fault): void {
    this.fault ??= fault
  }

  readonly tool = async (name: string, args?: Json): Promise<Json> => (await this.tools.call(name, args, false)).result

  async askModel(request: ModelRequest): Promise<Response> {
    // A replay that has no recording to play must not fall back on the provider.
    const refused = this.fault && !this.player && this.case.environment.mode === 'replay' && !this.job.record
    if (!this.#model || refused) throw new Error(this.fault?.message ?? 'The case has no gateway.')
    return this.#model.gateway.answer(request, this.#turn)
  }

  request(request: Request): Request {
    const { player } = this
    this.#turn = request.turn ?? 1
    this.session = request.session
    if (this.#recorder) return this.#recorder.request(request)
    if (!player) return request

    player.session = request.session
    const context = request.context ? player.inRecordedOrder(request.context) : player.retrieved(this.#turn)
    return {
      ...request,
      seed: player.exact ? player.run.seed : request.seed,
      environment: { ...request.environment, clock: this.clock },
      ...(context && { context }),
    }
  }

  complete(reply: ReadReply): Reply {
    const made = this.tools.made.slice(this.#callsDone)
    this.#callsDone += made.length
    const observed = this.#observe()
    const hasTools = this.case.tools_changed || Object.keys(this.case.tools).length > 0
    const traced = this.tools.made.length > 0 || observed?.answered || hasTools
    if (!traced && !this.#model) return reply

    let completed = { ...reply }
    if (traced) {
      const known = withAskedCalls(made, observed?.calls ?? [])
      const simulated = new Set<ToolCall>(made.map(({ call }) => call))
      completed.tool_calls = withReportedCalls(known, reply.tool_calls ?? [], simulated)
    }
    if (reply.state === undefined && this.tools.state) completed.state = this.tools.state
    if (this.#model && observed) {
      const { gateway, observer } = this.#model
      completed = withObserved(completed, observed, observer.fingerprint(), gateway.source !== 'live')
    }
    this.#recorder?.addTurn(this.#turn, completed)
    return this.player && reply.output !== undefined ? this.#replayed(completed, this.player) : completed
  }

  blame(fault: Fault): Fault {
    return blame(fault, this.tools.made, this.#model?.gateway)
  }

  end(run?: Run): void {
    this.replied = run !== undefined && !run.error
    for (const listener of this.onEnd.splice(0)) listener()
    if (!this.#model) return
    const { gateway } = this.#model
    gateway.end()
    if (!run) return

    this.tape?.keep(gateway.exchanges, gateway.withoutKeys)
    const { notices } = this.job
    const { id } = this.case
    if (gateway.source === 'script') notices.add('scripted_model', id)
    if (gateway.stepsLeft > 0 && !run.error) notices.add('script_unused', id)
    const expected = this.case.gateway !== undefined || this.#recorder !== undefined
    if (expected && gateway.exchanges.length === 0 && !run.error) notices.add('gateway_unused', id)
    if (this.player) {
      const now = { exchanges: gateway.exchanges, fingerprint: run.fingerprint }
      for (const [kind, detail] of driftOf(this.player.run, now, this.#redact)) notices.add(kind, id, detail)
    }
    this.#recorder?.finish(run, gateway, this.tools.made)
  }

  readonly #redact = (text: string): string => this.job.redactor.text(text)

  #observe(): Observed | undefined {
    if (!this.#model) return undefined
    const exchanges = this.#model.gateway.exchanges.slice(this.#exchangesDone)
    this.#exchangesDone += exchanges.length
    try {
      return this.#model.observer.read(exchanges)
    } catch (error) {
      if (!(error instanceof ReplyError)) throw error
      this.fail({
        kind: 'unavailable',
        message: `The gateway cannot tell which tools the model called. ${error.message}`,
      })
      return undefined
    }
  }

  #priceOf(model: string): Price | undefined {
    const prices = this.case.gateway?.prices ?? {}
    if (Object.hasOwn(prices, model)) return prices[model]
    return Object.values(this.job.suite.models).find((spec) => spec.model === model && spec.price)?.price
  }

  /** Checks a reply of a replay for what went past the recording, and gives it the recorded documents. */
  #replayed(reply: Reply, player: Player): Reply {
    const inTurn = ({ turn }: { turn: number }): boolean => turn === this.#turn
    if (player.exact && player.run.exchanges.some(inTurn) && !this.#model?.gateway.exchanges.some(inTurn)) {
      const message =
        'The recording holds calls of the model, and the gateway saw none: the model may have been called live.'
      this.fail({ kind: 'unavailable', message: `${message} ${RECORD_AGAIN}` })
    }
    const recorded = this.case.context ? undefined : player.retrieved(this.#turn)
    if (!recorded) return reply
    const texts = (documents: Document[]): string => canonicalJson(documents.map(({ text }) => this.#redact(text)))
    if (reply.context && texts(reply.context) !== texts(recorded))
      this.job.notices.add('context_not_frozen', this.case.id)
    return { ...reply, context: reply.context ?? recorded }
  }
}
