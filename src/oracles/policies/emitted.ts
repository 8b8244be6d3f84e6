import * as z from 'zod'
import { jsonValue } from '../../domain/json-value.ts'
import { code, plural } from '../../domain/text.ts'
import { isNamed, listOf, namesOption } from '../option-schemas.ts'
import { defineOracle } from '../oracle.ts'
import { anyOf, quote, shown } from '../quote.ts'
import { subsetDifference } from '../values/subset.ts'
import { eventName } from './event-name.ts'

export const emitted = defineOracle({
  name: 'emitted',
  summary: "the reply's `events` hold this one",
  options: z.strictObject({
    event: namesOption.describe("The event's `name` or `type`, or a list of which any will do."),
    with: z.record(z.string(), jsonValue).optional().describe('Fields that the event has, among others.'),
    times: z.int().min(1).optional().describe('Exactly how often. By default, at least once.'),
  }),
  effects: { with: 'conditions' },
  seeks: 'answer',
  layer: 'routing',
  needs: ['events'],
  wholeRun: true,
  check({ events = [] }, { event, with: fields, times }) {
    const named = events.filter((one) => isNamed(eventName(one), event))
    const count = named.filter((one) => !fields || !subsetDifference(one, fields)).length
    const matches = times === undefined ? count > 0 : count === times
    return {
      matches,
      explain() {
        const what = `${anyOf(listOf(event))}${fields ? ` with ${shown(fields)}` : ''}`
        const often = count === 0 ? 'never emitted' : `emitted ${plural(count, 'time')}`
        return {
          evidence: `${anyOf(listOf(event).map(code))} was ${often}${fields ? ` with ${quote(fields)}` : ''}.`,
          expected: `${matches ? 'not ' : ''}${what}${times === undefined ? '' : `, ${plural(times, 'time')}`}`,
          observed: fields && named.length > 0 ? shown(named) : events.map(eventName).join(', ') || 'no events',
        }
      },
    }
  },
})
