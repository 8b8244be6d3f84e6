import { asText, type Json } from '../../domain/json.ts'
import type { Request } from '../../domain/request.ts'
import type { ChatMessage } from '../../models/chat.ts'
import { mapFileInputs } from '../../files/file-inputs.ts'
import { readFileInput } from '../file-inputs.ts'
import { fillOption, requestScope } from '../request-scope.ts'

/** The suite's prompt, followed by the case's clock and documents. */
export function systemMessage(prompt: string, { context = [], environment }: Request): string {
  const documents = context.map(({ id, text }) => `<document id=${JSON.stringify(id)}>\n${text}\n</document>`)
  const clock = environment.clock && `The current time is ${environment.clock}.`
  return [prompt, clock, ...documents].filter(Boolean).join('\n\n')
}

/** What the target's `prompt` gives: system prompts for every turn, and the messages of the first. */
export function promptMessages({ prompt, turn = 1 }: Request): { system: string[]; said?: ChatMessage[] } {
  const all = typeof prompt === 'string' ? [{ role: 'user', content: prompt }] : (prompt ?? [])
  const isSystem = ({ role }: { role: string }): boolean => role === 'system' || role === 'developer'
  const said = all
    .filter((message) => !isSystem(message))
    .map(({ role, content }): ChatMessage =>
      role === 'assistant' ? { role, parts: [{ type: 'text', text: content }] } : { role: 'user', content },
    )
  return { system: all.filter(isSystem).map(({ content }) => content), ...(turn === 1 && said.length > 0 && { said }) }
}

/** In the input as the case has it, a text file gives its text, and any other is attached and gives its name. */
export function userMessage(
  template: string | undefined,
  written: Json | undefined,
  request: Request,
  dir: string,
): Extract<ChatMessage, { role: 'user' }> {
  const files: { name: string; mediaType: string; base64: string }[] = []
  const input = mapFileInputs(written ?? request.input, (reference) => {
    const file = readFileInput(reference, dir)
    if (file.text === undefined) files.push({ name: file.name, mediaType: file.media_type, base64: file.base64 })
    return file.text ?? file.name
  })
  const said =
    template === undefined
      ? plainText(input, request)
      : fillOption('user', template, requestScope({ ...request, input }))
  const isFirst = (request.turn ?? 1) === 1
  return { role: 'user', content: asText(said), ...(isFirst && files.length > 0 && { files }) }
}

function plainText(input: Json, { messages, turn }: Request): Json {
  const text = messages?.at(-1)?.content
  if (text === undefined) return input
  // A conversation's input is data that its first turn comes with, such as who the customer is.
  return turn === 1 && input !== text ? `${asText(input)}\n\n${text}` : text
}
