import * as z from 'zod'

/**
 * Something that the reader is told. `message` and `remedy` are plain sentences, with names marked by `code()`.
 * `detail` is raw text from a target or a model, which reports show in a fence.
 */
export const noticeSchema = z.object({
  kind: z.string(),
  message: z.string(),
  remedy: z.string().optional(),
  detail: z.string().optional(),
  case_id: z.string().optional(),
  property: z.string().optional(),
  slice: z.string().optional(),
})
export type Notice = z.infer<typeof noticeSchema>
