import { clip, code } from '../../../domain/text.ts'
import { type ModelClient, ModelError, openModel, type Prompt } from '../../../models/model-client.ts'
import { secretMasker } from '../../../redaction/secrets.ts'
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
    return await call(
      await shared(`model ${name}`, async () => masking(await openModel(suite.models[name]!, host), suite.secrets)),
    )
  } catch (error) {
    if (!(error instanceof ModelError)) throw error
    const fault = code(clip(error.message, LONGEST_FAULT))
    throw new CheckError(`The model ${code(name)} gave no usable answer: ${fault}`, {
      cause: error.answer || undefined,
    })
  }
}

/** The model's provider may be another company than the application's, and is told no secret that a run holds. */
function masking(client: ModelClient, secrets: string[]): ModelClient {
  const mask = secretMasker(secrets)
  return {
    ask: (prompt, spend) => client.ask({ ...prompt, system: mask(prompt.system), user: mask(prompt.user) }, spend),
    embed: (text, spend) => client.embed(mask(text), spend),
  }
}

export function ask<Value>(name: string, prompt: Prompt<Value>, context: CheckContext): Promise<Value> {
  return withModel(name, context, (client) => client.ask(prompt, context.spend))
}
