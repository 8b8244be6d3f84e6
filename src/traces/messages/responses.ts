import type { JsonObject } from '../../domain/json.ts'
import { callOf, isFailure, resultOf, textOrUndefined, type Message } from '../message.ts'

const PASSED_OVER = new Set([
  'reasoning',
  'compaction',
  'mcp_list_tools',
  'mcp_approval_request',
  'mcp_approval_response',
])

/** An item of OpenAI's Responses API that is not a message. */
export function readResponsesItem(item: JsonObject): Message[] | undefined {
  const type = textOrUndefined(item.type)
  if (type === undefined || item.role !== undefined) return undefined
  if (PASSED_OVER.has(type)) return []
  const id = textOrUndefined(item.call_id ?? item.id)
  if (type.endsWith('_call_output') || type === 'tool_search_output' || type === 'program_output') {
    const result = resultOf(item.output ?? item.tools ?? item.result)
    return [item.status === 'failed' ? { role: 'tool', id, error: result ?? 'failed' } : { role: 'tool', id, result }]
  }
  if (!type.endsWith('_call') && type !== 'program') return undefined

  // A hosted tool, such as web_search_call, has no name, and holds its own result.
  const { action, operation, queries, code } = item
  const args =
    item.arguments ?? item.input ?? action ?? operation ?? (queries ? { queries } : code ? { code } : undefined)
  const call: Message = {
    role: 'assistant',
    text: '',
    calls: [callOf(id, item.name ?? type.replace(/_call$/, ''), args)],
  }
  if (isFailure(item.error) || item.status === 'failed')
    return [call, { role: 'tool', id, error: item.error ?? 'failed' }]
  const result = item.output ?? item.results ?? item.outputs
  return result === undefined || result === null ? [call] : [call, { role: 'tool', id, result }]
}
