import type { Case } from '../domain/case.ts'
import { asText, type Json } from '../domain/json.ts'
import { lazy, oncePer } from '../domain/lazy.ts'
import type { Observation } from '../domain/observation.ts'
import type { Property } from '../domain/property.ts'
import type { Reply, ToolCall } from '../domain/reply.ts'
import type { Run, Turn } from '../domain/run.ts'
import { plural } from '../domain/text.ts'
import { defaultTurn } from '../oracles/default-turn.ts'
import { CheckError, type Oracle } from '../oracles/oracle.ts'
import { readConversation, turnsOf } from '../traces/conversation.ts'
import { callPlacer } from './placed-calls.ts'

/** A run, or one turn of it, as it is checked. */
export interface View {
  observation: Observation
  turn?: number
  /** The assistant only called tools in this turn, so there is no text to check. */
  silent?: boolean
  /** The claims that could not be extracted, with the reason. Set once extraction has begun. */
  claimErrors?: Map<string, unknown>
  /** The claims that a model has been asked for. */
  asked?: Map<string, Promise<void>>
}

/** The exchanges behind an observation, where its `messages` would not tell them. `null` if they are unknown. */
const exchanges = new WeakMap<Observation, Turn[] | null>()

export function exchangesOf(observation: Observation): Turn[] | undefined {
  const known = exchanges.get(observation)
  if (known !== undefined) return known ?? undefined
  const { messages, input, output, tool_calls } = observation
  const turns = messages ? turnsOf(messages) : []
  // Simulated calls are in the trace and not in the messages. With one turn it is clear where they belong.
  return turns.length > 1 ? turns : [{ user: turns[0]?.user || asText(input), output, tool_calls }]
}

/** The same run, with the one that it is a follow-up of in scope. */
export function withOriginal(observation: Observation, original: Observation): Observation {
  const both = { ...observation, original }
  if (exchanges.has(observation)) exchanges.set(both, exchanges.get(observation)!)
  return both
}

/** What some turns add up to. The trace and the events are cumulative, and a state or a context stands until it is replaced. */
class History {
  readonly turns: Turn[] = []
  readonly messages: Json[] = []
  readonly prompts = new Set<string>()
  calls: ToolCall[] | undefined
  events: Reply['events']
  context: Reply['context']
  state: Reply['state']

  add(turn: Turn): this {
    this.turns.push(turn)
    this.messages.push({ role: 'user', content: turn.user }, { role: 'assistant', content: asText(turn.output) })
    for (const text of promptsOf(turn)) this.prompts.add(text)
    if (turn.tool_calls) this.calls = (this.calls ?? []).concat(turn.tool_calls)
    if (turn.events) this.events = (this.events ?? []).concat(turn.events)
    this.context = turn.context ?? this.context
    if (turn.state !== undefined) this.state = turn.state
    return this
  }
}

function observe(testCase: Case, reply: Reply & { latency_ms?: number }, history?: History): Observation {
  const own = promptsOf(reply)
  const earlier = [...(history?.prompts ?? [])]
  const prompts = own.length > 0 ? [...new Set([...own, ...earlier])] : earlier
  const observation: Observation = {
    input: testCase.input === undefined ? testCase.turns?.slice(0, history?.turns.length) : testCase.input,
    expected: testCase.expected,
    environment: testCase.environment,
    output: reply.output,
    tool_calls: reply.tool_calls,
    messages: reply.messages ?? history?.messages.slice(),
    prompts: prompts.length > 0 ? prompts : undefined,
    context: reply.context ?? testCase.context,
    state: reply.state,
    events: reply.events,
    http_status: reply.http_status,
    finish_reasons: reply.finish_reasons,
    claims: undefined,
    usage: reply.usage,
    latency_ms: reply.latency_ms,
  }
  if (history) exchanges.set(observation, history.turns.slice())
  return observation
}

/** In whichever format the messages are. A turn's own may hold more than the user typed, such as a template's text. */
function promptsOf({ prompts = [], messages, user }: Partial<Turn>): string[] {
  return [...prompts.map(({ text }) => text), ...(messages ? toldIn(messages) : []), ...(user ? [user] : [])]
}

const toldIn = oncePer((messages: Json[]): string[] =>
  readConversation(messages).flatMap((one) => (one.role === 'system' || one.role === 'user' ? one.text : [])),
)

/** The turns on which a property must hold in this case. */
export function turnOf(property: Property, oracle: Oracle, testCase: Case): NonNullable<Property['turn']> {
  return property.turn ?? defaultTurn(oracle, testCase)
}

/** The ways of looking at one run. Each is made once, and only if a property asks for it. */
export class Views {
  readonly whole: View
  readonly #case: Case
  readonly #run: Run
  readonly #exchanges: () => Turn[]
  readonly #placer: () => (calls: ToolCall[]) => ToolCall[]
  #turns: View[] | undefined

  constructor(testCase: Case, run: Run) {
    this.#case = testCase
    this.#run = run
    this.#exchanges = lazy(() => run.turns ?? (run.messages ? turnsOf(run.messages) : []))
    this.#placer = lazy(() => callPlacer(run, this.#exchanges().length <= 1))
    const history = run.turns?.length ? run.turns.reduce((soFar, turn) => soFar.add(turn), new History()) : undefined
    this.whole = { observation: this.#observe(run, history) }
  }

  #observe(reply: Reply & { latency_ms?: number }, history?: History): Observation {
    const observation = observe(this.#case, reply, history)
    if (reply.tool_calls?.length) observation.tool_calls = this.#placer()(reply.tool_calls)
    return observation
  }

  /** The views on each of which a property must hold. Throws a `CheckError` for a turn that the run does not have. */
  of(turn: NonNullable<Property['turn']>): View[] {
    if (turn === 'last') return [this.whole]
    const turns = this.turns()
    if (turn === 'each') return turns
    const view = turns[turn - 1]
    if (!view) throw new CheckError(`The run has ${plural(turns.length, 'turn')}, so turn ${turn} cannot be checked.`)
    return [view]
  }

  turns(): View[] {
    if (this.#turns) return this.#turns
    const run = this.#run
    const turns = this.#exchanges()
    const isConversation = turns.length > (run.turns ? 0 : 1)
    if (!isConversation) return (this.#turns = [this.whole])
    const history = new History()
    return (this.#turns = turns.map((turn, at) => this.#atTurn(turn, history.add(turn), at === turns.length - 1)))
  }

  #atTurn(turn: Turn, soFar: History, isFinal: boolean): View {
    const run = this.#run
    const isLast = isFinal && !run.error
    // What a recorded conversation reports beside its messages belongs to no turn in particular.
    const ofRun: Reply & { latency_ms?: number } = run.turns && !isLast ? {} : run
    const reply = {
      output: turn.output,
      messages: isLast ? run.messages : undefined,
      prompts: ofRun.prompts,
      tool_calls: (isLast ? run.tool_calls : undefined) ?? soFar.calls ?? (run.tool_calls && []),
      context: soFar.context ?? ofRun.context,
      state: soFar.state ?? ofRun.state,
      events: soFar.events ?? ofRun.events ?? (run.events && []),
      http_status: turn.http_status ?? ofRun.http_status,
      finish_reasons: turn.finish_reasons ?? ofRun.finish_reasons,
      usage: run.turns ? turn.usage : run.usage,
      latency_ms: run.turns ? turn.latency_ms : run.latency_ms,
    }
    const silent = !run.turns && turn.output === '' && Boolean(turn.tool_calls?.length)
    return { observation: this.#observe(reply, soFar), turn: soFar.turns.length, silent }
  }

  /** The calls of a failed attempt, and nothing else. A retried conversation does not tell which turns they were in. */
  attempt(tool_calls: ToolCall[], isRetry: boolean): View {
    const observation = isRetry
      ? observe(this.#case, {
          tool_calls: callPlacer({ ...this.#run, turns: [], messages: [], tool_calls }, !this.#case.turns)(tool_calls),
        })
      : this.#observe({ tool_calls })
    const script = this.#case.turns
    if (script && isRetry) exchanges.set(observation, null)
    else if (script) {
      const done = this.#run.turns ?? []
      const rest = tool_calls.slice(done.flatMap((turn) => turn.tool_calls ?? []).length)
      exchanges.set(observation, [...done, { user: script[done.length] ?? '', tool_calls: rest }])
    }
    return { observation }
  }
}
