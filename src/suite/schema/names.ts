import * as z from 'zod'
import type { Json, JsonObject } from '../../domain/json.ts'

function isName(text: string): boolean {
  return text.trim() !== '' && text.trim() !== '__proto__' && !/[\p{Cc}\u2028\u2029]/u.test(text)
}

/** The id of a case or a property, or a slice. A whole number stands for its digits, and stray spaces are dropped. */
export const nameSchema = z
  .union([
    z.string().refine(isName, {
      message: 'must be a name on one line, and cannot be `__proto__`',
      params: { remedy: 'Choose a name such as `cancel_with_fee`.' },
    }),
    z.number().refine(Number.isSafeInteger, {
      message: 'was read as a fraction, which may have lost a digit',
      params: { remedy: 'Put it in quotes.' },
    }),
  ])
  .transform((name) => String(name).trim())

/** A list, or its only item by itself. */
export function oneOrMore<Item extends z.ZodType>(item: Item): z.ZodType<z.output<Item>[]> {
  return z.union([z.array(item), item.transform((one) => [one])])
}

export const namesSchema = oneOrMore(nameSchema)

export const globsSchema = oneOrMore(
  z.string().refine((glob) => /[^!\s]/.test(glob) && glob.length <= 4096, {
    message: 'must be a path or a glob',
    params: { remedy: 'Write it like `prompts/**`. In YAML, quote a glob that starts with `*` or `!`.' },
  }),
)

/** Parsed files hold only JSON values, so these are passed through unchecked and uncopied. */
export const anyJson = z.unknown() as z.ZodType<Json>
export const anyJsonObject = z.record(z.string(), anyJson) as z.ZodType<JsonObject>
