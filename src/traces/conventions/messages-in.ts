import { isObject, type Json } from '../../domain/json.ts'
import { readConversation } from '../conversation.ts'
import { ReplyError, type Message } from '../message.ts'
import { structured } from '../spans/attributes.ts'

/** The keys under which frameworks put a task or an answer. */
const TEXT_KEYS = ['task', 'prompt', 'input', 'query', 'question', 'output', 'answer']

/** Messages whose JSON a limit on an attribute's length has cut off. They may have held calls. */
const CUT_OFF = /^\s*[[{].*"(?:role|parts|choices|tool_calls)"\s*:/s

/** The messages in an attribute that holds a conversation, one message, or plain text. Empty if it holds something else. */
export function messagesIn(attribute: Json | undefined, role: 'user' | 'assistant'): Message[] {
  const value = structured(attribute)
  if (value === undefined || value === null || value === '') return []
  if (typeof value === 'string' && CUT_OFF.test(value)) return []
  const text = isObject(value) ? TEXT_KEYS.map((key) => value[key]).find((found) => typeof found === 'string') : value
  if (typeof text === 'string') return [role === 'user' ? { role, text } : { role, text, calls: [] }]
  const messages = isObject(value) ? (value.messages ?? value.contents ?? [value]) : value
  try {
    return Array.isArray(messages) ? readConversation(messages) : []
  } catch (error) {
    if (error instanceof ReplyError) return []
    throw error
  }
}
