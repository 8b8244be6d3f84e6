import { asText, type Json } from '../../domain/json.ts'
import { messageOf } from '../../domain/problem.ts'
import { addUsage, type Reply, type ToolCall } from '../../domain/reply.ts'
import { plural } from '../../domain/text.ts'
import type { ChatAnswer, ChatCall, ChatMessage } from '../../models/chat.ts'
import { transientOf } from '../../models/transient.ts'
import { FaultError } from '../../processes/fault-error.ts'
import type { RunWorld } from '../../world/world-types.ts'

/** What a turn has done so far. It is filled in step by step, so that a failure still shows it. */
export type Steps = Reply & Required<Pick<Reply, 'tool_calls' | 'messages' | 'finish_reasons' | 'fingerprint'>>

interface Loop {
  /** Asks the model with the current `messages`. */
  ask(): Promise<ChatAnswer>
  messages: ChatMessage[]
  world: RunWorld
  steps: Steps
  maxSteps: number
}

function modelFault(error: unknown): never {
  const transient = transientOf(error)
  const status = (error as { cause?: { statusCode?: number } }).cause?.statusCode
  throw new FaultError(messageOf(error), transient && { kind: 'transient', status, ...transient })
}

function assistantMessage({ text, toolCalls }: ChatAnswer): Json {
  if (toolCalls.length === 0) return { role: 'assistant', content: text }
  const calls = toolCalls.map(({ id, name, arguments: args }) => ({
    id,
    type: 'function',
    function: { name, arguments: asText(args) },
  }))
  return { role: 'assistant', content: text, tool_calls: calls }
}

async function callTool({ id, name, arguments: args }: ChatCall, { world, steps, messages }: Loop): Promise<void> {
  const call: ToolCall = { name, arguments: args }
  try {
    call.result = await world.tool(name, args)
  } catch (error) {
    call.error = messageOf(error)
  }
  const isError = call.error !== undefined
  const content = isError ? `Error: ${asText(call.error)}` : asText(call.result)
  steps.tool_calls.push(call)
  steps.messages.push({ role: 'tool', tool_call_id: id, content })
  messages.push({ role: 'tool', id, name, content, isError })
}

/** Asks the model, and gives it the results of the tools that it calls, until it answers in words. */
export async function toolLoop(loop: Loop): Promise<string> {
  const { steps, maxSteps } = loop
  for (let step = 0; step < maxSteps; step++) {
    const answer = await loop.ask().catch(modelFault)
    steps.usage = addUsage(steps.usage, answer.usage)
    steps.fingerprint.model = answer.model
    steps.finish_reasons.push(answer.finishReason.replace('-', '_'))
    steps.messages.push(assistantMessage(answer))
    loop.messages.push({ role: 'assistant', parts: answer.parts })
    if (answer.reasoning) steps.reasoning = [steps.reasoning, answer.reasoning].filter(Boolean).join('\n\n')
    if (answer.toolCalls.length === 0) return answer.text
    for (const call of answer.toolCalls) await callTool(call, loop)
  }
  throw new FaultError(
    `The model was still calling tools after ${plural(maxSteps, 'step')}, the target's \`max_steps\`.`,
  )
}
