import { dateParts, DAY_MS, minuteOfDay, timeValue } from '../calendar.ts'
import type { Fact, Moment, Quantity } from '../fact.ts'
import { convert, dimensionOf } from '../words/units.ts'

/** The time between two dates, or two times of day. */
export function spansOf({ unit }: Quantity, moments: Moment[]): number[] {
  if (!unit || dimensionOf(unit) !== 'time') return []
  return moments.flatMap((from) =>
    moments
      .filter((to) => to !== from && to.kind === from.kind)
      .flatMap((to) => {
        const minutes = minutesOf(to, from) - minutesOf(from, to)
        const span = convert(from.kind === 'time' ? (minutes + 1440) % 1440 : minutes, 'minute', unit)
        return from.kind === 'date' && unit !== 'day' ? [span, Math.trunc(span)] : span
      }),
  )
}

/** A date without a year takes the other's. */
function minutesOf({ kind, value }: Moment, other: Moment): number {
  if (kind === 'time') return minuteOfDay(value)
  const { year = dateParts(other.value).year ?? 2001, month, day = 1 } = dateParts(value)
  return Date.UTC(year, month - 1, day) / 60_000
}

/** Whether a date or a time is a supported one, moved by a supported duration. */
export function isShifted(target: Moment, near: Fact[]): boolean {
  const origins = near.filter((fact): fact is Moment => fact.kind === target.kind)
  const durations = near.filter((fact): fact is Quantity => fact.kind === 'duration' && fact.unit !== 'business_day')
  return origins.some((origin) =>
    durations.some((duration) =>
      [1, -1].some((sign) => {
        const moved = shifted(origin, target, sign * duration.value, duration.unit ?? 'day')
        return target.readings.some((reading) => moved.endsWith(reading.replace(/^-/, '')))
      }),
    ),
  )
}

function shifted(origin: Moment, target: Moment, count: number, unit: string): string {
  const instant = new Date(minutesOf(origin, target) * 60_000)
  if (unit === 'month' || unit === 'year') instant.setUTCMonth(instant.getUTCMonth() + convert(count, unit, 'month'))
  else instant.setTime(instant.getTime() + Math.round(convert(count, unit, 'day') * DAY_MS))
  if (Number.isNaN(instant.getTime())) return ''
  return origin.kind === 'time'
    ? timeValue(instant.getUTCHours(), instant.getUTCMinutes())
    : instant.toISOString().slice(0, 10)
}
