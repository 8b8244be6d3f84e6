import { isObject, type Json } from '../../domain/json.ts'
import { objectIn, objectsIn } from '../json-parts.ts'
import { providerResponse } from '../native/provider-response.ts'
import { readConversation } from '../conversation.ts'
import { ReplyError, type Message } from '../message.ts'
import { structured } from '../spans/attributes.ts'

/** The keys under which frameworks put a task or an answer. */
const TEXT_KEYS = {
  user: ['task', 'prompt', 'input', 'query', 'question'],
  assistant: ['answer', 'output', 'result', 'response', 'output_text', 'final_output', 'generation'],
}

/** Messages whose JSON a limit on an attribute's length has cut off. They may have held calls. */
const CUT_OFF = /^\s*[[{].*"(?:role|parts|choices|tool_calls)"\s*:/s

/** The messages in an attribute that holds a conversation, one message, or plain text. Empty if it holds something else. */
export function messagesIn(attribute: Json | undefined, role: 'user' | 'assistant'): Message[] {
  const value = structured(attribute)
  if (value === undefined || value === null || value === '') return []
  if (typeof value === 'string' && CUT_OFF.test(value)) return []
  const text = isObject(value)
    ? TEXT_KEYS[role].map((key) => value[key]).find((found) => typeof found === 'string')
    : value
  if (typeof text === 'string') return [role === 'user' ? { role, text } : { role, text, calls: [] }]
  try {
    const messages =
      (role === 'assistant' ? answerIn(value) : undefined) ??
      (isObject(value) ? (value.messages ?? value.contents ?? [value]) : value)
    return Array.isArray(messages) ? readConversation(messages.flat().map(withListedCalls)) : []
  } catch (error) {
    if (error instanceof ReplyError) return []
    throw error
  }
}

/** A provider's response, LangChain's generations, or the AI SDK's list of calls. */
function answerIn(value: Json): Json[] | undefined {
  const calls = objectsIn(value).filter((call) => typeof call.toolName === 'string' && !('role' in call))
  if (calls.length > 0)
    return [
      {
        role: 'assistant',
        tool_calls: calls.map((call) => ({
          id: call.toolCallId ?? null,
          name: call.toolName!,
          arguments: call.input ?? call.args ?? null,
        })),
      },
    ]
  if (!isObject(value)) return undefined
  const [generation] = Array.isArray(value.generations) ? objectsIn(value.generations.flat()) : []
  if (generation) return [generation.message ?? { role: 'assistant', content: generation.text ?? '' }]
  return providerResponse(value)?.messages ?? (isObject(value.output) ? [value.output] : undefined)
}

/** LangChain's callbacks give a message a `role`, and leave its calls in `additional_kwargs`. */
function withListedCalls(message: Json): Json {
  const calls = objectIn(objectIn(message).additional_kwargs).tool_calls
  return isObject(message) && message.role === 'assistant' && calls ? { tool_calls: calls, ...message } : message
}
