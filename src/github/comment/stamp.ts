import { deflateRawSync, inflateRawSync } from 'node:zlib'
import * as z from 'zod'
import { regressionSchema } from '../../domain/decision.ts'
import { resultSchema } from '../../domain/result.ts'

const MAX_COMMENT_CHARS = 65_536
const MAX_STAMP_BYTES = 1024 * 1024
const MOST_VIOLATIONS = 50

const stampSchema = z.object({
  run_id: z.int(),
  run_attempt: z.int(),
  commit: z.string(),
  /** Counts the tries at this commit, over all workflow runs. */
  attempt: z.int(),
  /** Those of this attempt, then those of earlier ones. */
  violations: resultSchema.shape.earlier_violations.unwrap(),
  /** The regressions that the comment shows. */
  shown: z.array(regressionSchema).optional(),
  /** Those that it showed when the accept label was added, by that `event`. */
  accepted: z.object({ event: z.number().optional(), regressions: z.array(regressionSchema) }).optional(),
})

/** What a comment remembers, out of sight, of the job that wrote it. */
export type Stamp = z.infer<typeof stampSchema>

export function markerOf(gate: string): string {
  return `<!-- passband:${gate} `
}

/** The text under its marker and stamp. The stamp gives up the ends of its lists until the whole fits. */
export function stamped(gate: string, stamp: Stamp, text: string): string {
  for (let kept = MOST_VIOLATIONS; ; kept--) {
    const { violations, shown, accepted } = stamp
    const cut = {
      violations: violations.slice(0, kept),
      shown: shown?.slice(0, 4 * kept),
      accepted: accepted && { ...accepted, regressions: accepted.regressions.slice(0, 4 * kept) },
    }
    const packed = deflateRawSync(JSON.stringify({ ...stamp, ...cut }))
    const body = `${markerOf(gate)}${packed.toString('base64')} -->\n${text}`
    if (body.length < MAX_COMMENT_CHARS || kept === 0) return body
  }
}

/** Undefined if someone's edit has damaged it. */
export function stampOf(gate: string, body: string): Stamp | undefined {
  const [packed = ''] = body.slice(markerOf(gate).length).split(' ', 1)
  try {
    const json = inflateRawSync(Buffer.from(packed, 'base64'), { maxOutputLength: MAX_STAMP_BYTES })
    return stampSchema.parse(JSON.parse(json.toString()))
  } catch {
    return undefined
  }
}
