import * as z from 'zod'
import { jsonValue } from '../domain/json-value.ts'
import { asText } from '../domain/json.ts'
import { code, listNames } from '../domain/text.ts'
import { namesOption } from '../oracles/option-schemas.ts'
import { ChangeError, defineChange } from './change.ts'
import { fieldOf, fieldOption, withField } from './field.ts'

export const lowerRights = defineChange({
  name: 'lower_rights',
  summary: 'Makes the same request as a user who may do less.',
  options: z
    .strictObject({
      field: fieldOption.describe("Where the user's role or rights stand, such as `input.role`."),
      to: jsonValue.optional().describe('The lower role.'),
      remove: namesOption.optional().describe('The rights to take out of a list.'),
    })
    .refine(({ to, remove }) => (to === undefined) !== (remove === undefined), 'must have either "to" or "remove"'),
  apply(original, { field, to, remove }) {
    const rights = fieldOf(original, field)
    if (rights === undefined) throw new ChangeError(`This case has no ${code(field)}.`)
    if (to !== undefined)
      return { case: withField(original, field, to), description: `${code(field)} became ${code(asText(to))}` }
    if (!Array.isArray(rights))
      throw new ChangeError(`${code(field)} is not a list, so nothing can be removed from it.`)
    const removed = [remove ?? []].flat()
    return {
      case: withField(
        original,
        field,
        rights.filter((right) => !removed.includes(asText(right))),
      ),
      description: `${code(field)} lost ${listNames(removed)}`,
    }
  },
})
