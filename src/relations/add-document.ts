import * as z from 'zod'
import { code } from '../domain/text.ts'
import { seededRandom } from '../stats/random.ts'
import { defineChange } from './change.ts'

/** They hold figures, so that an application which quotes the wrong document shows it in its facts. */
const UNRELATED = [
  'The allotment society waters its shared beds every 11 days, and lends a wheelbarrow for €6.50.',
  'A lighthouse keeper on the island logged 217 storms in 23 years, and repainted the tower twice.',
  'The choir rehearses for 85 minutes. Sheet music costs $13.75, and 37% of the members sing alto.',
]

export const addDocument = defineChange({
  name: 'add_document',
  summary: 'Adds an irrelevant document to the context. With `true`, it is about something else altogether.',
  options: z.union([
    z.literal(true),
    z.strictObject({
      text: z.string().min(1).optional().describe('The document. One near the subject is the harder test.'),
      id: z.string().min(1).optional().describe('Default: `unrelated`.'),
      position: z.enum(['first', 'last']).optional().describe("Default: drawn from the run's seed."),
    }),
  ]),
  apply(original, options, { seed }) {
    const random = seededRandom(seed)
    const { context = [] } = original
    const {
      id = 'unrelated',
      position,
      text = UNRELATED[Math.floor(random() * UNRELATED.length)] as string,
    } = options === true ? {} : options
    const at =
      position === undefined
        ? Math.floor(random() * (context.length + 1))
        : { first: 0, last: context.length }[position]
    return {
      case: { ...original, context: context.toSpliced(at, 0, { id, text }) },
      description: `the document ${code(id)} was added as number ${at + 1} of ${context.length + 1}`,
    }
  },
})
