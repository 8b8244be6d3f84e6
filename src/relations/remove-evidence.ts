import * as z from 'zod'
import type { Document } from '../domain/request.ts'
import { listNames } from '../domain/text.ts'
import { namesOption } from '../oracles/option-schemas.ts'
import { ChangeError, defineChange } from './change.ts'

export const removeEvidence = defineChange({
  name: 'remove_evidence',
  summary: 'Takes away what the answer rests on. With `true`, that is every document.',
  options: z.union([
    z.literal(true),
    z.strictObject({
      documents: namesOption.optional().describe('The ids of the documents to remove.'),
      containing: z.string().min(1).optional().describe('Removes the documents that hold this text.'),
      tools: namesOption.optional().describe('Simulated tools that then return nothing.'),
    }),
  ]),
  apply(original, options) {
    const { documents = [], containing, tools = [] } = options === true ? {} : options
    const [ids, emptied] = [[documents].flat(), [tools].flat()]
    const { context = [] } = original
    const unknown = [
      ...ids.filter((id) => !context.some((document) => document.id === id)),
      ...emptied.filter((name) => !Object.hasOwn(original.tools, name)),
    ]
    if (unknown.length > 0) throw new ChangeError(`This case has no document or simulated tool ${listNames(unknown)}.`)

    const goes = ({ id, text }: Document): boolean =>
      options === true || ids.includes(id) || (containing !== undefined && text.includes(containing))
    const emptyTools = emptied.map(
      (name) =>
        [
          name,
          { ...original.tools[name], fault: 'empty', fault_at: undefined, when: undefined, sequence: undefined },
        ] as const,
    )
    return {
      case: {
        ...original,
        context: original.context?.filter((document) => !goes(document)),
        tools: { ...original.tools, ...Object.fromEntries(emptyTools) },
      },
      description: `the evidence in ${listNames([...context.filter(goes).map(({ id }) => id), ...emptied])} was removed`,
    }
  },
})
