import * as z from 'zod'
import { plural } from '../domain/text.ts'
import { anotherOrder } from './another-order.ts'
import { ChangeError, defineChange } from './change.ts'

export const reorderTurns = defineChange({
  name: 'reorder_turns',
  summary: 'Says the same things in another order: a list of turn numbers, or `true` to shuffle all but the last turn.',
  options: z.union([z.literal(true), z.array(z.int().min(1)).min(2)]),
  apply(original, given, { seed }) {
    const { turns = [] } = original
    const numbers = turns.map((_, at) => at + 1)
    // The last turn usually asks the question that the others lead up to.
    const order = given === true ? [...anotherOrder(numbers.slice(0, -1), seed), ...numbers.slice(-1)] : given
    if (order.toSorted((a, b) => a - b).join() !== numbers.join()) {
      throw new ChangeError(`The order must name each turn once, and this case has ${plural(turns.length, 'turn')}.`)
    }
    return {
      case: { ...original, turns: original.turns && order.map((number) => turns[number - 1] as string) },
      description: `the turns came in the order ${order.join(', ')}`,
    }
  },
})
