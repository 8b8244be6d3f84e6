import * as z from 'zod'
import { asText } from '../domain/json.ts'
import { clip, code, listNames } from '../domain/text.ts'
import { DAY_MS } from '../facts/calendar.ts'

const UNITS: [RegExp, number][] = [
  [/^ms$/, 1],
  [/^s(ec(ond)?s?)?$/, 1000],
  [/^m(in(ute)?s?)?$/, 60_000],
  [/^h(ours?)?$/, 3_600_000],
]

function parseDuration(text: string): number | undefined {
  const [, amount, unit = ''] = /^(\d+(?:\.\d+)?)?\s*([a-z]+)$/.exec(text.trim()) ?? []
  const ms = Number(amount ?? 1) * (UNITS.find(([pattern]) => pattern.test(unit))?.[1] ?? 0)
  return ms >= 1 && ms <= DAY_MS ? ms : undefined
}

export function refuse(context: z.RefinementCtx, message: string, remedy: string, path: string[] = []): never {
  context.addIssue({ code: 'custom', message, params: { remedy }, path })
  return z.NEVER
}

const shown = (value: unknown): string => code(clip(asText(value), 40))
const textOrNumber = z.union([z.string(), z.number()])

/** Parses to milliseconds. A bare number is refused, since tools disagree on its unit. */
export const durationSchema = textOrNumber.transform(
  (value, context) =>
    (/^\d/.test(String(value)) ? parseDuration(String(value)) : undefined) ??
    refuse(
      context,
      `${shown(value)} is not a duration of up to 24 hours, with its unit.`,
      'Try `30s`, `500ms` or `2m`.',
    ),
)

export const rateSchema = textOrNumber.transform((value, context) => {
  const [, calls, period = ''] = /^([1-9]\d*)\s*(?:\/|per )(.+)$/.exec(String(value)) ?? []
  const perMs = parseDuration(period)
  if (perMs) return { calls: Number(calls), perMs }
  return refuse(context, `${shown(value)} is not a rate.`, 'Give calls in a period. Try `60/min`, `10/s` or `5/200ms`.')
})

/** A whole number, or the text of one, which is what `${NAME}` gives. */
export function wholeNumber(min: number, max: number): z.ZodType<number> {
  const fromText = (value: unknown): unknown =>
    typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value
  return z.preprocess(fromText, z.int().min(min).max(max))
}

/** YAML reads `8080` and `true` as no text, but a process takes nothing else. */
export const wordSchema = z
  .union([z.string(), z.number(), z.boolean()])
  .transform((value, context) =>
    String(value).includes('\0') ? refuse(context, 'This holds a NUL character.', 'Remove it.') : String(value),
  )

export const argvSchema = z.array(wordSchema).min(1)
export const commandSchema = z.union([z.string().min(1), argvSchema])

/** The one key of `names` that a mapping has. */
export function onlyKey(value: object, names: string[], what: string, context: z.RefinementCtx): string {
  const present = names.filter((name) => (value as Record<string, unknown>)[name] !== undefined)
  if (present.length === 1) return present[0]!
  // A misspelt key has been reported already.
  if (present.length === 0 && context.issues.length > 0) return z.NEVER
  const message =
    present.length === 0
      ? `${what} names nothing to run.`
      : `${what} has both ${code(present[0]!)} and ${code(present[1]!)}.`
  return refuse(context, message, `Give it exactly one of ${listNames(names, 10)}.`, present.slice(1, 2))
}
