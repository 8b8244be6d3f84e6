import { priced, type Price } from '../../domain/model.ts'
import { addUsage, type Prompt, type ToolCall, type Usage } from '../../domain/reply.ts'
import { readConversation } from '../../traces/conversation.ts'
import type { Message } from '../../traces/message.ts'
import type { Exchange } from './exchange.ts'
import { protocolOf } from './protocols/list.ts'
import { answerIn, conversationIn, promptHash, promptsIn, requestedModel } from './read-exchange.ts'

/** A call that the model asked for, in the exchange at `at`. */
export interface AskedCall {
  at: number
  id?: string
  call: ToolCall
}

export interface Observed {
  calls: AskedCall[]
  usage?: Usage
  finishReasons: string[]
  prompts: Prompt[]
  /** Whether a model answered at all. Without that, no calls is no evidence. */
  answered: boolean
}

export interface Observer {
  /** Reads exchanges that it has not seen before. Throws a `ReplyError` for a response that is not understood. */
  read(exchanges: Exchange[]): Observed
  /** Of all the exchanges so far. */
  fingerprint(): Record<string, string>
}

export function createObserver(
  priceOf: (model: string) => Price | undefined,
  redact: (text: string) => string,
): Observer {
  let waiting: AskedCall[] = []
  let answered = false
  const seen = new Map<string, Set<string>>()

  function note(name: string, value: string | undefined): void {
    if (value) seen.set(name, (seen.get(name) ?? new Set<string>()).add(value))
  }

  function takeResults(conversation: Message[]): void {
    const results = conversation.filter((message) => message.role === 'tool')
    waiting = waiting.filter(({ id, call }) => {
      // The last one, since some servers give the calls of every step the same ids.
      const found = results.findLast((result) => (id === undefined ? result.name === call.name : result.id === id))
      if (found) Object.assign(call, found.error === undefined ? { result: found.result } : { error: found.error })
      return !found
    })
  }

  function readOne(exchange: Exchange, observed: Observed): void {
    const history = conversationIn(exchange)
    takeResults(history)
    const answer = answerIn(exchange)
    if (!answer) return

    const requested = requestedModel(exchange)
    observed.usage = addUsage(observed.usage, priced(answer.usage, priceOf(answer.model ?? '') ?? priceOf(requested)))
    if (!protocolOf(exchange)) return

    answered = true
    observed.finishReasons.push(...answer.finishReasons.filter(Boolean))
    note('model', answer.model || requested)
    note('system_fingerprint', answer.systemFingerprint)
    note('prompt', promptHash(history, redact))
    observed.prompts.push(...promptsIn(exchange, history))

    const said = readConversation(answer.messages)
    for (const { id, name, arguments: args } of said.flatMap((part) => (part.role === 'assistant' ? part.calls : []))) {
      const asked = { at: exchange.at, id, call: { name, arguments: args } }
      observed.calls.push(asked)
      waiting.push(asked)
    }
    // A tool that the provider runs has its result in the same response.
    takeResults(said)
  }

  return {
    read(exchanges) {
      const observed: Observed = { calls: [], finishReasons: [], prompts: [], answered }
      for (const exchange of exchanges) readOne(exchange, observed)
      return { ...observed, answered }
    },
    fingerprint: () => Object.fromEntries([...seen].map(([name, values]) => [name, [...values].toSorted().join(', ')])),
  }
}
