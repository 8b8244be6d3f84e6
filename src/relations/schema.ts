import * as z from 'zod'
import type { JsonObject } from '../domain/json.ts'
import { CHANGES } from './list.ts'

export const changeSchema = z
  .strictObject(
    Object.fromEntries(CHANGES.map(({ name, options, summary }) => [name, options.optional().describe(summary)])),
  )
  .refine((change) => Object.keys(change).length === 1, 'must name exactly one change') as z.ZodType<JsonObject>
