export interface DateParts {
  year?: number
  month: number
  day?: number
}

export const DAY_MS = 86_400_000

const twoDigits = (value: number): string => String(value).padStart(2, '0')

/** The value of a date fact, or `undefined` if no calendar has that day. */
export function dateValue({ year, month, day }: DateParts): string | undefined {
  if (month < 1 || month > 12) return undefined
  if (day === undefined) return `${year}-${twoDigits(month)}`
  const lastDay = new Date(Date.UTC(year ?? 2000, month, 0)).getUTCDate()
  return day >= 1 && day <= lastDay ? `${year ?? '-'}-${twoDigits(month)}-${twoDigits(day)}` : undefined
}

export function dateParts(value: string): DateParts {
  const [year, month, day] = value.replace(/^-/, '').split('-')
  return { year: year ? Number(year) : undefined, month: Number(month), day: day ? Number(day) : undefined }
}

/** `2026-09-30` as `--09-30`. */
export function withoutYear(date: string): string {
  return `-${date.slice(4)}`
}

export function minuteOfDay(time: string): number {
  return Number(time.slice(0, 2)) * 60 + Number(time.slice(3))
}

export function timeValue(hour: number, minute: number): string {
  return `${twoDigits(hour % 24)}:${twoDigits(minute)}`
}

/** Without "am" or "pm", an hour up to 12 may be in either half of the day. */
export function bothHalves(hour: number, minute: number): [string, ...string[]] {
  const asWritten = timeValue(hour, minute)
  return hour >= 1 && hour <= 12 ? [asWritten, timeValue(hour + 12, minute)] : [asWritten]
}
