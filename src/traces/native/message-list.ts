import { isObject, type Json, type JsonObject } from '../../domain/json.ts'
import { objectIn } from '../json-parts.ts'
import { langChainFields } from '../messages/langchain.ts'
import { isPydanticAiMessage } from '../messages/pydantic-ai.ts'
import { tokensIn } from '../read-usage.ts'
import { accountOf, joinAccounts, type Account, type Native } from './native.ts'
import { providerResponse } from './provider-response.ts'

/** A conversation, with what its messages tell of the model's calls. A whole response may stand for its messages. */
export function messageList(items: Json[]): Native {
  const messages: Json[] = []
  const accounts: Account[] = []
  for (const item of items) {
    const response = isObject(item) ? providerResponse(item) : undefined
    const account = response ?? (isObject(item) ? accountIn(item) : undefined)
    messages.push(...(response?.messages ?? [fromPair(item)]))
    if (account) accounts.push(account)
  }
  return { ...joinAccounts(accounts), messages }
}

/** LangGraph takes `("user", "text")`, and a state without its reducer keeps that as it is. */
function fromPair(item: Json): Json {
  if (!Array.isArray(item) || item.length !== 2) return item
  const [role, content] = item as [Json, Json]
  if (role === 'human' || role === 'ai') return { type: role, content }
  return role === 'user' || role === 'system' || role === 'assistant' ? { role, content } : item
}

/** `undefined` for a message that no call of a model gave. */
function accountIn(message: JsonObject): Account | undefined {
  if (message.role === 'assistant') return {}
  if (message.kind === 'response' && isPydanticAiMessage(message)) {
    const usage = tokensIn(message.usage)
    const finishReason = objectIn(message.provider_details).finish_reason ?? message.finish_reason
    // It counts 0 where the provider told nothing.
    return accountOf(usage.input_tokens ? usage : {}, finishReason, message.model_name)
  }
  const fields = langChainFields(message)
  const metadata = objectIn(fields.response_metadata)
  const model = metadata.model_name ?? metadata.model
  if (!isObject(fields.usage_metadata) && model === undefined) return undefined
  const finishReason =
    metadata.finish_reason ?? metadata.stop_reason ?? objectIn(metadata.incomplete_details).reason ?? metadata.status
  return accountOf(tokensIn(fields.usage_metadata), finishReason, model)
}
