import * as z from 'zod'
import { listOf } from '../option-schemas.ts'
import { defineOracle } from '../oracle.ts'
import { anyOf } from '../quote.ts'

const status = z.union([
  z.int().min(100).max(599),
  z.string().regex(/^[1-5](?:xx|\d\d)$/, 'must be a status such as 404, or a class such as 4xx'),
])

export const httpStatus = defineOracle({
  name: 'http_status',
  summary: "the reply's HTTP status is this one",
  options: z.strictObject({
    status: z
      .union([status, z.array(status).min(1)])
      .describe(
        "A status, a class such as `4xx`, or a list. One outside 2xx is a reply only if the target's `reply_statuses` lists it.",
      ),
  }),
  effects: { status: 'allowed' },
  seeks: 'answer',
  layer: 'format',
  needs: ['http_status'],
  check({ http_status }, options) {
    const observed = String(http_status)
    const wanted = listOf(options.status).map(String)
    const matches = wanted.some((one) => observed.startsWith(one.replace('xx', '')))
    const expected = `${matches ? 'anything but ' : ''}${anyOf(wanted)}`
    return {
      matches,
      explain: () => ({ evidence: `The HTTP status is ${observed}; expected ${expected}.`, expected, observed }),
    }
  },
})
