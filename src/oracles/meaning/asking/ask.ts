import { hashOf } from '../../../domain/hash.ts'
import { jsonText } from '../../../domain/json.ts'
import { ownValue } from '../../../domain/own-value.ts'
import { PLACEHOLDER_KEY } from '../../../domain/stored-run.ts'
import { clip, code } from '../../../domain/text.ts'
import { usualKeyVariable } from '../../../models/endpoint.ts'
import { type ModelClient, ModelError, openModel, type Prompt } from '../../../models/model-client.ts'
import { secretMasker } from '../../../redaction/secrets.ts'
import { type CheckContext, CheckError } from '../../oracle.ts'

const LONGEST_FAULT = 2000

/** Makes a call with the job's one client for an entry of `models`. A failure is a `CheckError`. */
export async function withModel<Value>(
  name: string,
  { suite, host, shared, answers }: CheckContext,
  call: (client: ModelClient) => Promise<Value>,
): Promise<Value> {
  if (!Object.hasOwn(suite.models, name)) throw new CheckError(`There is no model ${code(name)}.`)
  const spec = suite.models[name]!
  if (jsonText([spec, host.env[usualKeyVariable(spec, host.env) ?? '']]).includes(PLACEHOLDER_KEY)) {
    if (answers) answers.lackedKey = true
    throw new CheckError(`This job has no key for the model ${code(name)}.`)
  }
  try {
    return await call(await shared(`model ${name}`, async () => masking(await openModel(spec, host), suite.secrets)))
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

/** What the model answered when it was asked this about the same run before, or else what it answers now. */
export function recalled(
  name: string,
  question: string[],
  { suite, answers }: CheckContext,
  askNow: () => Promise<string>,
): Promise<string> {
  const { provider, model, base_url, parameters } = ownValue(suite.models, name) ?? {}
  return answers ? answers.recall(hashOf([provider, model, base_url, parameters, question]), askNow) : askNow()
}

export async function ask<Value>(name: string, prompt: Prompt<Value>, context: CheckContext): Promise<Value> {
  const read = (answer: string): string | undefined => (prompt.read(answer) === undefined ? undefined : answer)
  const askNow = (): Promise<string> =>
    withModel(name, context, (client) => client.ask({ ...prompt, read }, context.spend))
  const answer = await recalled(name, [prompt.system, prompt.user], context, askNow)
  return prompt.read(answer) ?? prompt.read(await askNow())!
}
