import * as z from 'zod'
import { listNames } from '../domain/text.ts'
import { anotherOrder } from './another-order.ts'
import { defineChange } from './change.ts'

export const shuffleContext = defineChange({
  name: 'shuffle_context',
  summary: "Hands the documents over in another order, drawn from the run's seed.",
  options: z.literal(true),
  apply(original, _, { seed }) {
    const context = anotherOrder(original.context ?? [], seed)
    return {
      case: { ...original, context },
      description: `the documents came in the order ${listNames(
        context.map(({ id }) => id),
        12,
      )}`,
    }
  },
})
