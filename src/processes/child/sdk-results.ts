type Fields = Record<string, unknown>

/** What the stream helpers of OpenAI's and Anthropic's SDKs call the response that their events add up to. */
const FINAL_METHODS = ['finalResponse', 'finalMessage']

export function isAiSdkResult(instance: Fields): boolean {
  return 'totalUsage' in instance && 'steps' in instance && !('fullStream' in instance) && Array.isArray(instance.steps)
}

/** A result of the Vercel AI SDK repeats each request's body and each part many times, which could pass the size limit. */
export function aiSdkEssence(result: Fields): Fields {
  const steps = (result.steps as Fields[]).map(({ content, finishReason, rawFinishReason, response }) => ({
    content,
    finishReason,
    rawFinishReason,
    response: { modelId: (response as Fields | undefined)?.modelId },
  }))
  try {
    return { steps, totalUsage: result.totalUsage, output: result.output }
  } catch {
    // The getter throws if the last step gave no output.
    return { steps, totalUsage: result.totalUsage }
  }
}

/** `streamText` throws nothing: a provider's error, with its status, is only a part of the stream. */
async function finishedTextStream(result: Fields): Promise<Fields> {
  for await (const part of result.fullStream as AsyncIterable<Fields>) {
    if (part.type === 'error') throw part.error
  }
  const output = await Promise.resolve(result.output).catch(() => undefined)
  return aiSdkEssence({ steps: await result.steps, totalUsage: await result.totalUsage, output })
}

/** OpenAI's `runTools` makes several requests, and its final completion holds none of their calls. */
async function finishedCompletions(runner: Fields): Promise<unknown> {
  const last = await call(runner, 'finalChatCompletion')
  const completions = call(runner, 'allChatCompletions') as unknown[]
  if (completions.length === 1 && !hasToolResult(runner)) return last
  const usage = (await call(runner, 'totalUsage')) as Fields
  // The total is 0 if no response told its tokens.
  return { messages: runner.messages, usage: usage.total_tokens ? usage : undefined }
}

function hasToolResult({ messages }: Fields): boolean {
  return Array.isArray(messages) && (messages.at(-1) as Fields | undefined)?.role === 'tool'
}

function call(instance: Fields, method: string): unknown {
  return (instance[method] as () => unknown).call(instance)
}

/** The end of an SDK's stream or runner, or `undefined` if the instance is neither. */
export function finishedStream(instance: Fields): Promise<unknown> | undefined {
  if ('fullStream' in instance && 'steps' in instance) return finishedTextStream(instance)
  if (typeof instance.allChatCompletions === 'function') return finishedCompletions(instance)
  const method = FINAL_METHODS.find((name) => typeof instance[name] === 'function')
  return method === undefined ? undefined : Promise.resolve(call(instance, method))
}
