import * as z from 'zod'
import { code } from '../domain/text.ts'
import { defineChange } from './change.ts'
import { fieldOption, withField, wordingField } from './field.ts'

export const changeLocale = defineChange({
  name: 'change_locale',
  summary: "Sets the user's locale, such as `de-DE`.",
  options: z.union([
    z.string().min(1),
    z.strictObject({
      to: z.string().min(1).describe('The locale.'),
      field: fieldOption
        .optional()
        .describe(
          'Where the application reads it. Default: `input.locale` if the case has that, else `environment.vars.locale`.',
        ),
      text: z.string().min(1).optional().describe("The user's message in that locale's language."),
    }),
  ]),
  apply(original, options) {
    const { to, field, text } = typeof options === 'string' ? { to: options } : options
    const inInput = typeof original.input === 'object' && original.input !== null && 'locale' in original.input
    const translated = text === undefined ? original : withField(original, wordingField(original), text)
    return {
      case: withField(translated, field ?? (inInput ? 'input.locale' : 'environment.vars.locale'), to),
      description: `the locale became ${code(to)}`,
    }
  },
})
