import { hashOf } from '../../../domain/hash.ts'
import { asText } from '../../../domain/json.ts'
import type { CheckContext } from '../../oracle.ts'
import { ask } from './ask.ts'
import { fence, type Sections } from './fence.ts'
import { finalObject } from './final-object.ts'

export interface Choice<Option extends string> {
  /** An entry of the suite's `models`. */
  model: string
  task: string
  options: readonly Option[]
  material: Sections
  /** The keys under which the choice is read, the one that is asked for first. */
  keys?: [string, ...string[]]
}

export interface Verdict<Option extends string> {
  verdict: Option
  reasoning: string
  /** A digest of the prompt. */
  asked: string
}

/** Has a model choose one of some options about fenced material. Throws a `CheckError` if it does not. */
export async function askVerdict<Option extends string>(
  { model, task, options, material, keys = ['verdict'] }: Choice<Option>,
  context: CheckContext,
): Promise<Verdict<Option>> {
  const { text: user, rule } = fence(material)
  const form = `{"reasoning": string, "${keys[0]}": ${options.map((option) => JSON.stringify(option)).join(' | ')}}`
  // The rule differs for each text, and comes last so that a provider can cache what stands before it.
  const system = `${task}\n\nRespond with one JSON object, and reason briefly before you decide: ${form}\n\n${rule}`

  function readAt(key: string, answer: string): Verdict<Option> | undefined {
    const found = finalObject(answer, key, user, options)
    const given = found?.[key]
    const verdict = typeof given === 'string' ? options.find((option) => plain(option) === plain(given)) : undefined
    if (verdict === undefined) return undefined
    return { verdict, reasoning: asText(found?.reasoning ?? '').trim(), asked: hashOf([system, user]) }
  }

  const read = (answer: string): Verdict<Option> | undefined => keys.map((key) => readAt(key, answer)).find(Boolean)
  return ask(model, { system, user, read }, context)
}

function plain(word: string): string {
  return word.trim().toLowerCase().replace(/\.$/, '')
}
