import * as z from 'zod'
import { asText, isObject, type Json } from '../domain/json.ts'
import { code } from '../domain/text.ts'
import type { ToolSpec } from '../domain/world.ts'
import { defineChange } from './change.ts'
import { replaceText } from './replace-text.ts'

/** The keys of a tool that say how it is called, and those that say what it returns. */
const CONTRACT = new Set(['parameters', 'args'])
const RESULTS = new Set(['result', 'result_template', 'state'])

const value = z.union([z.string(), z.number(), z.boolean()])

export const replaceInTools = defineChange({
  name: 'replace_in_tools',
  summary: 'Changes the evidence: replaces a value wherever the results of the simulated tools have it.',
  options: z.strictObject({
    from: value
      .refine((from) => from !== '', 'must not be empty')
      .describe('A number or a truth value, or a text or part of one.'),
    to: value.describe('What stands in its place.'),
  }),
  apply(original, { from, to }) {
    function replaced(inside: Json, isResult: boolean): Json {
      if (Array.isArray(inside)) return inside.map((item) => replaced(item, isResult))
      if (isObject(inside)) {
        const entries = Object.entries(inside).map(([key, item]) => [
          key,
          !isResult && CONTRACT.has(key) ? item : replaced(item, isResult || RESULTS.has(key)),
        ])
        return Object.fromEntries(entries) as Json
      }
      if (!isResult) return inside
      if (inside === from) return to
      return typeof inside === 'string' && typeof from === 'string' ? replaceText(inside, from, asText(to)) : inside
    }
    const tools = Object.entries(original.tools).map(
      ([name, tool]) => [name, replaced(tool as Json, false) as ToolSpec] as const,
    )
    return {
      case: { ...original, tools: Object.fromEntries(tools) },
      description: `${code(asText(from))} became ${code(asText(to))} in the tools' results`,
    }
  },
})
