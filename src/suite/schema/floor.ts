import * as z from 'zod'
import { LIMITS } from '../../domain/limits.ts'
import type { Floor } from '../../domain/property.ts'
import { formatCount } from '../../domain/text.ts'

const RUNS_FOR_A_SHARE = 10

/** `18/20`, `0.9` or `90%`. */
function parseFloor(written: string | number): Floor | undefined {
  const text = String(written).trim()
  const counts = /^(\d+) ?\/ ?(\d+)$/.exec(text)
  const decimal = /^(\d+(?:\.\d+)?|\.\d+) ?(%?)$/.exec(text)
  // Moving the point in the text gives the nearest number to 0.333, which 33.3 / 100 does not.
  const floor = counts
    ? { share: Number(counts[1]) / Number(counts[2]), runs: Number(counts[2]), text }
    : decimal && { share: Number(decimal[2] ? `${decimal[1]}e-2` : decimal[1]), runs: RUNS_FOR_A_SHARE, text }
  return floor && floor.share > 0 && floor.share <= 1 ? floor : undefined
}

export const floorSchema = z.union([z.string(), z.number()]).transform((written, context): Floor => {
  const floor = parseFloor(written)
  if (floor && floor.runs <= LIMITS.runsPerCase) return floor
  context.addIssue({
    code: 'custom',
    message: floor
      ? `asks for more than the limit of ${formatCount(LIMITS.runsPerCase)} runs a case`
      : 'must be a share of the runs, above none and up to all',
    params: { remedy: 'Write it like `18/20`, `0.9` or `90%`.' },
  })
  return z.NEVER
})
