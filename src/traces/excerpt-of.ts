import type { Excerpt } from '../domain/excerpt.ts'
import { asText, type Json } from '../domain/json.ts'
import type { CheckedRun, Run } from '../domain/run.ts'
import { clip } from '../domain/text.ts'
import { readConversation } from './conversation.ts'
import { ReplyError } from './message.ts'

export interface ExcerptSize {
  /** Characters of the output or of an error, characters of any other text, and items of a list. */
  output: number
  text: number
  items: number
}

export const FULL_EXCERPT: ExcerptSize = { output: 4000, text: 600, items: 40 }

/** What a report shows of a run. Redact the run first: half a secret is not recognised. */
export function excerptOf(run: Run & Pick<CheckedRun, 'claims' | 'given'>, size = FULL_EXCERPT): Excerpt {
  const short = (value: Json): string => clip(asText(value), size.text)
  const optional = (value: Json | undefined): string | undefined => (value === undefined ? undefined : short(value))
  const first = <Item>(items: Item[] | undefined): Item[] | undefined => items?.slice(0, size.items)
  const { error, claims } = run
  return {
    run: run.run,
    input: optional(run.given?.input),
    output: run.output === undefined ? undefined : clip(asText(run.output), size.output),
    transcript: withNote(
      transcriptOf(run)?.map(({ role, text }) => ({ role, text: short(text) })),
      size,
      (text) => ({ role: '…', text }),
    ),
    tool_calls: withNote(
      run.tool_calls?.map((call) => ({
        name: short(call.name),
        arguments: short(call.arguments),
        result: optional(call.result),
        error: optional(call.error),
      })),
      size,
      (text) => ({ name: '…', arguments: text, result: undefined, error: undefined }),
    ),
    context: withNote(
      (run.context ?? run.given?.context)?.map(({ id, text }) => ({ id: short(id), text: short(text) })),
      size,
      (text) => ({ id: '…', text }),
    ),
    claims: claims && Object.fromEntries(Object.entries(claims).map(([name, value]) => [name, short(value)])),
    retries: first(run.retries)?.map((retry) => short(retry.message)),
    error: error && {
      kind: error.kind,
      message: short(error.message),
      detail: error.detail && clip(error.detail, size.output),
    },
  }
}

/** The first items, and one more that says how many are left out. */
function withNote<Item>(
  items: Item[] | undefined,
  size: ExcerptSize,
  note: (text: string) => Item,
): Item[] | undefined {
  if (!items || items.length <= size.items) return items
  return [...items.slice(0, size.items), note(`${items.length - size.items} more in runs.jsonl`)]
}

/** The texts of a conversation that has more in it than the input and the output. */
function transcriptOf({ turns, messages }: Run): { role: string; text: string }[] | undefined {
  if (turns) {
    return turns.flatMap(({ user, output }) => [
      { role: 'user', text: user },
      ...(output === undefined ? [] : [{ role: 'assistant', text: asText(output) }]),
    ])
  }
  try {
    const texts = readConversation(messages ?? []).flatMap((message) =>
      message.role === 'tool' || message.role === 'system' || message.text === ''
        ? []
        : [{ role: message.role, text: message.text }],
    )
    return texts.length > 2 ? texts : undefined
  } catch (error) {
    if (error instanceof ReplyError) return undefined
    throw error
  }
}
