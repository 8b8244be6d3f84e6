import { clip, code } from '../../../domain/text.ts'
import { type ModelClient, ModelError, openModel, type Prompt } from '../../../models/model-client.ts'
import { type CheckContext, CheckError } from '../../oracle.ts'

const LONGEST_FAULT = 2000

/** Makes a call with the job's one client for an entry of `models`. A failure is a `CheckError`. */
export async function withModel<Value>(
  name: string,
  { suite, host, shared }: CheckContext,
  call: (client: ModelClient) => Promise<Value>,
): Promise<Value> {
  if (!Object.hasOwn(suite.models, name)) throw new CheckError(`There is no model ${code(name)}.`)
  try {
    return await call(await shared(`model ${name}`, () => openModel(suite.models[name]!, host)))
  } catch (error) {
    if (!(error instanceof ModelError)) throw error
    const fault = code(clip(error.message, LONGEST_FAULT))
    throw new CheckError(`The model ${code(name)} gave no usable answer: ${fault}`, {
      cause: error.answer || undefined,
    })
  }
}

export function ask<Value>(name: string, prompt: Prompt<Value>, context: CheckContext): Promise<Value> {
  return withModel(name, context, (client) => client.ask(prompt, context.spend))
}
