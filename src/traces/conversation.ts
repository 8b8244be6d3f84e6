import { isObject, type Json, type JsonObject } from '../domain/json.ts'
import type { Prompt, ToolCall } from '../domain/reply.ts'
import type { Turn } from '../domain/run.ts'
import { geminiMessages } from './apis/gemini-api.ts'
import { objectsIn, textIn } from './json-parts.ts'
import { isBystander, notUnderstood, type Message, type MessageReader } from './message.ts'
import { readAiSdkMessage } from './messages/ai-sdk.ts'
import { readChatMessage } from './messages/chat.ts'
import { readLangChainMessage } from './messages/langchain.ts'
import { readPartsMessage } from './messages/parts.ts'
import { readPydanticAiMessage } from './messages/pydantic-ai.ts'
import { readResponsesItem } from './messages/responses.ts'

const READERS: MessageReader[] = [
  readAiSdkMessage,
  readPydanticAiMessage,
  readGeminiContent,
  readChatMessage,
  readResponsesItem,
  readPartsMessage,
  readLangChainMessage,
]

function readGeminiContent(content: JsonObject): Message[] | undefined {
  const parts = objectsIn(content.parts)
  const isGemini =
    !('content' in content) && parts.length > 0 && parts.every((part) => !('type' in part || 'part_kind' in part))
  return isGemini && /^(user|model|system|tool|function)$/.test(textIn(content.role))
    ? objectsIn(geminiMessages(content)).flatMap((message) => readChatMessage(message) ?? [])
    : undefined
}

/** A conversation in any known format, in one form. Throws a `ReplyError` for a message that is not understood. */
export function readConversation(messages: readonly Json[]): Message[] {
  const usersCalls = new Set<Json | undefined>()
  return messages.flatMap((message, index) => {
    if (isObject(message) && isUsersTooling(message, usersCalls)) return []
    for (const read of READERS) {
      const found = isObject(message) ? read(message) : undefined
      if (found) return found
    }
    if (isObject(message) && isBystander(message)) return []
    throw notUnderstood(`Message ${index + 1} of the conversation`, message)
  })
}

/** A tool that the user runs, as a simulated customer does on a phone, is not the agent's, which never sees its result. */
function isUsersTooling(message: JsonObject, waiting: Set<Json | undefined>): boolean {
  const { role, content, tool_calls: calls } = message
  if (role === 'tool') return waiting.delete(message.tool_call_id ?? message.id) || message.requestor === 'user'
  if (role === 'assistant') waiting.clear()
  if (role !== 'user' || !Array.isArray(calls)) return false
  for (const call of calls) if (isObject(call)) waiting.add(call.id)
  return calls.length > 0 && !content
}

/** The calls in order, each with its result or error. */
export function callsOf(conversation: readonly Message[]): ToolCall[] {
  const calls: ToolCall[] = []
  const waiting: { id?: string; call: ToolCall }[] = []
  for (const message of conversation) {
    if (message.role === 'assistant') {
      for (const { id, name, arguments: args } of message.calls) {
        const call = { name, arguments: args }
        calls.push(call)
        waiting.push({ id, call })
      }
    } else if (message.role === 'tool') {
      // Providers reuse ids, and old formats have none: a result answers the first call that still waits for it.
      const at = waiting.findIndex(({ id, call }) =>
        message.id !== undefined && id !== undefined ? id === message.id : (message.name ?? call.name) === call.name,
      )
      const answered = at < 0 ? undefined : waiting.splice(at, 1)[0]?.call
      if (answered)
        Object.assign(answered, message.error === undefined ? { result: message.result } : { error: message.error })
    }
  }
  return calls
}

/** Whether it cannot be the whole trace: it is a prompt without its answer, or has results of tools and no call. */
export function lacksCalls(conversation: readonly Message[]): boolean {
  const answers = conversation.filter((message) => message.role === 'assistant')
  if (answers.length === 0) return conversation.length > 0
  return answers.every(({ calls }) => calls.length === 0) && conversation.some(({ role }) => role === 'tool')
}

/** The last text of the assistant: empty if it only called tools, and `undefined` if it never spoke. */
export function outputOf(conversation: readonly Message[]): string | undefined {
  const texts = conversation.flatMap((message) => (message.role === 'assistant' ? [message.text] : []))
  return texts.findLast((text) => text !== '') ?? texts[0]
}

/** The exchanges of a conversation: each user message that was answered, with that answer's text and calls. */
export function turnsOf(messages: readonly Json[]): Turn[] {
  const exchanges: { prompts: Prompt[]; user: string[]; answer: Message[] }[] = []
  let prompts: Prompt[] = []
  for (const message of readConversation(messages)) {
    if (message.role === 'system') {
      prompts.push({ text: message.text })
      continue
    }
    let last = exchanges.at(-1)
    if (!last || (message.role === 'user' && last.answer.length > 0))
      exchanges.push((last = { prompts: [], user: [], answer: [] }))
    last.prompts.push(...prompts)
    prompts = []
    if (message.role === 'user') last.user.push(message.text)
    else last.answer.push(message)
  }
  return exchanges
    .filter(({ answer }) => answer.length > 0)
    .map(({ prompts: given, user, answer }) => ({
      user: user.join('\n'),
      output: outputOf(answer) ?? '',
      tool_calls: callsOf(answer),
      ...(given.length > 0 && { prompts: given }),
    }))
}
