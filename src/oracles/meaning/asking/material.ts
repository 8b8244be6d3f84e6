import * as z from 'zod'
import { asText, jsonText } from '../../../domain/json.ts'
import type { Evidence, Observation } from '../../../domain/observation.ts'
import type { ToolCall } from '../../../domain/reply.ts'
import type { CheckContext } from '../../oracle.ts'
import type { Sections } from './fence.ts'

const partSchema = z.enum(['input', 'context', 'tools', 'state', 'expected', 'original'])
export type Part = z.infer<typeof partSchema>

export const seesOption = z
  .array(partSchema)
  .optional()
  .describe(
    'What the model is shown beside the reply. Default: `input`, `context` and `tools`, where the run has them.',
  )

const DEFAULT_PARTS: Part[] = ['input', 'context', 'tools']

/** A part that the suite lists must be there. A conversation's messages serve as its `input`. */
export function evidenceSeen(parts: Part[] = []): Evidence[] {
  return parts.filter((part) => part !== 'input').map((part) => (part === 'tools' ? 'tool_calls' : part))
}

/** What a model is shown of a run, besides the reply. */
export function materialOf(run: Observation, context: CheckContext, parts = DEFAULT_PARTS): Sections {
  return parts.flatMap((part): Sections => {
    switch (part) {
      case 'input':
        return requestOf(run, context)
      case 'context':
        return run.context ? [['documents', listed(run.context.map(({ id, text }) => `[${id}] ${text}`))]] : []
      case 'tools':
        return run.tool_calls ? [['tool_calls', listed(run.tool_calls.map(callText))]] : []
      case 'original':
        return [['reply_before_the_change', asText(run.original?.output)]]
      default:
        return [[part, asText(run[part])]]
    }
  })
}

function requestOf(run: Observation, context: CheckContext): Sections {
  const turns = context.turnsOf(run) ?? []
  const last = turns.at(-1)?.user
  if (turns.length > 1) {
    const earlier = turns.slice(0, -1).map(({ user, output }) => `User: ${user}\nAssistant: ${asText(output)}`)
    return [
      ['earlier_turns', earlier.join('\n')],
      ['request', last ?? ''],
    ]
  }
  const request = run.input === undefined || context.case.turns ? last : asText(run.input)
  return request ? [['request', request]] : []
}

function callText({ name, arguments: args, result, error }: ToolCall): string {
  return jsonText({ name, arguments: args, result, error })
}

function listed(items: string[]): string {
  return items.join('\n\n') || '(none)'
}
