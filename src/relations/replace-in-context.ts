import * as z from 'zod'
import { code } from '../domain/text.ts'
import { defineChange } from './change.ts'
import { replaceText } from './replace-text.ts'

export const replaceInContext = defineChange({
  name: 'replace_in_context',
  summary: 'Changes the evidence: replaces a text wherever the documents have it.',
  options: z.strictObject({
    from: z.string().min(1).describe('The text to replace.'),
    to: z.string().describe('What stands in its place.'),
  }),
  apply: (original, { from, to }) => ({
    case: {
      ...original,
      context: original.context?.map((document) => ({ ...document, text: replaceText(document.text, from, to) })),
    },
    description: `${code(from)} became ${code(to)} in the context`,
  }),
})
