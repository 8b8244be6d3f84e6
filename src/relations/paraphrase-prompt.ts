import { factKeys } from '../facts/same-facts.ts'
import type { Prompt } from '../models/model-client.ts'
import { fence } from '../oracles/meaning/asking/fence.ts'
import { finalObject } from '../oracles/meaning/asking/final-object.ts'

/** Asks for other wordings of a text. One with other facts would blame the application for a right answer, and is dropped. */
export function paraphrasePrompt(text: string, count: number): Prompt<string[]> {
  const { text: user, rule } = fence([['message', text]])
  const system = [
    `Write ${count} other ways in which a user might say this message. Vary the words and the tone. Keep the language, the intent, and every name, number, date and code. Add nothing, and do not answer it.`,
    rule,
    'Respond with one JSON object: {"paraphrases": [string]}',
  ].join('\n\n')
  const facts = factKeys(text).join()

  function read(answer: string): string[] | undefined {
    const given = finalObject(answer, 'paraphrases')?.paraphrases
    if (!Array.isArray(given)) return undefined
    const wordings = new Set(given.flatMap((one) => (typeof one === 'string' && one.trim() ? [one.trim()] : [])))
    return [...wordings]
      .filter((one) => one.toLowerCase() !== text.trim().toLowerCase() && factKeys(one).join() === facts)
      .slice(0, count)
  }

  return { system, user, read }
}
