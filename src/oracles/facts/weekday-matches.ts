import * as z from 'zod'
import { lazy } from '../../domain/lazy.ts'
import type { Observation } from '../../domain/observation.ts'
import { code, plural } from '../../domain/text.ts'
import { dateParts, dateValue, DAY_MS, withoutYear } from '../../facts/calendar.ts'
import type { Moment } from '../../facts/fact.ts'
import { claimsIn } from '../../facts/facts-in.ts'
import { pathOption } from '../option-schemas.ts'
import { type CheckContext, defineOracle } from '../oracle.ts'
import { around } from '../quote.ts'
import { absent } from '../values/absent.ts'
import { rememberedFacts } from './remembered-facts.ts'
import { subjectOf } from './shown-fact.ts'
import { sourceValues } from './sources.ts'

const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday']

const weekdayOf = (date: string): number => new Date(date).getUTCDay()

export const weekdayMatches = defineOracle({
  name: 'weekday_matches',
  isLinear: true,
  summary: 'every weekday that the output gives a date is the right one',
  options: z.strictObject({ path: pathOption }),
  layer: 'grounding',
  check(run, { path }, context) {
    const output = context.valueAt(path, run)
    if (output === undefined) return absent(path, run, () => 'dates with their weekdays')
    const known = lazy(() => knownDates(run, context))
    const today = Date.parse(run.environment.clock ?? '') || context.host.now().getTime()
    const dated = claimsIn(output).flatMap(({ fact, within }) => {
      if (fact.kind !== 'date' || fact.weekday === undefined) return []
      const days = daysMeant(fact, known, today)
      return days.length === 0 ? [] : { fact, within, days, given: fact.weekday }
    })
    const wrong = dated.find(({ days, given }) => !days.some((day) => weekdayOf(day) === given))
    if (!wrong)
      return {
        matches: true,
        evidence: `${subjectOf(path)} gives ${plural(dated.length, 'date')} a weekday, and none a wrong one.`,
      }
    const {
      fact,
      within,
      given,
      days: [day = ''],
    } = wrong
    const actual = WEEKDAYS[weekdayOf(day)]
    return {
      matches: false,
      evidence: `${subjectOf(path)} calls ${code(fact.text)} a ${WEEKDAYS[given]}, but ${day} is a ${actual}.`,
      expected: actual,
      observed: around(within, fact.start, fact.end),
    }
  },
})

/** The full dates of the sources, by their month and day. */
function knownDates(run: Observation, context: CheckContext): Map<string, Set<string>> {
  const known = new Map<string, Set<string>>()
  for (const { fact } of sourceValues(run, undefined, context).values.flatMap(rememberedFacts(context))) {
    if (fact.kind !== 'date' || fact.value.length !== 10) continue
    const yearless = withoutYear(fact.value)
    known.set(yearless, (known.get(yearless) ?? new Set<string>()).add(fact.value))
  }
  return known
}

/** A date without a year is the one in the sources; failing that the next such day, or one of the last six months. */
function daysMeant({ readings }: Moment, known: () => Map<string, Set<string>>, today: number): string[] {
  return readings.flatMap((reading) => {
    const parts = dateParts(reading)
    if (!parts.day) return []
    if (parts.year) return reading
    const inSources = known().get(reading)
    if (inSources) return [...inSources]
    const year = new Date(today).getUTCFullYear()
    const days = [year + 1, year, year - 1].flatMap((candidate) => dateValue({ ...parts, year: candidate }) ?? [])
    const daysAhead = (day: string): number => (Date.parse(day) - today) / DAY_MS
    const meant = days.filter((day) => daysAhead(day) > -183 && daysAhead(day) < 335)
    return meant.toSorted((a, b) => Math.abs(daysAhead(a)) - Math.abs(daysAhead(b)))
  })
}
