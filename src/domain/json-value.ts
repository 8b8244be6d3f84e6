import * as z from 'zod'
import type { Json } from './json.ts'

/** Any JSON value. Use it in place of `z.json()`, which refuses a whole number past 2^53. */
export const jsonValue: z.ZodType<Json, Json> = z.lazy(() =>
  z.union([
    z.string(),
    z.number(),
    z.boolean(),
    z.null(),
    z.array(jsonValue),
    z.record(z.string(), jsonValue),
    z.bigint(),
  ]),
)
