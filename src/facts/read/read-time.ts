import { bothHalves, timeValue } from '../calendar.ts'
import { type Moment, plainNumber } from '../fact.ts'
import { phrases } from '../text/phrases.ts'
import type { Read, Scan } from '../text/scan.ts'
import { wordList } from '../text/word-list.ts'
import { readCardinal } from './read-cardinal.ts'
import { inUnit, readUnit } from './read-unit.ts'

type Half = 'morning' | 'afternoon' | 'night'

const halves = phrases<Half>(() => [
  [
    'morning',
    'am, a.m., a.m, in the morning, morgens, fruh, vormittags, du matin, de la manana, de la madrugada, da manha, da madrugada',
  ],
  [
    'afternoon',
    `pm, p.m., p.m, in the afternoon, in the evening, nachmittags, abends, du soir, de l'apres-midi, de la tarde, da tarde`,
  ],
  ['night', 'at night, nachts, de la noche, da noite'],
])

export const namedTimes = phrases(() => [
  ['12:00', 'noon, midday, 12 noon, midi, mediodia, meio-dia'],
  ['12:30', 'midi et demi, meio-dia e meia'],
  ['00:00', 'midnight, 12 midnight, mitternacht, minuit, medianoche, meia-noite'],
])

const clockWords = phrases(() => [[true, `o'clock, uhr, en punto`]])
const isHourWord = wordList('h hs hrs heure heures hora horas')

/** Before "17 h", these make it a time of day rather than a duration. */
const leadsTime = wordList('a as las la vers des das um ab')

interface Clock {
  hour: number
  minute: number
  /** Written `17:30`, which needs no further word to be a time. */
  hasColon: boolean
}

/** "17:30", "5:30 PM", "five o'clock", "17.30 Uhr", "17h30", "a las cinco y media", "noon". */
export function readTime(scan: Scan, at: number): Read<Moment> | undefined {
  const named = namedTimes.at(scan, at)
  if (named) return isNamedTime(scan, at) ? timeOf(scan, at, named.next, [named.value]) : undefined
  const spoken = readAroundHour(scan, at)
  if (spoken) return spoken
  const clock = readClock(scan, at)
  if (!clock || clock.value.hour > 24 || clock.value.minute > 59) return undefined
  const stamp = readTimestampEnd(scan, at, clock.next)
  if (stamp) return timeOf(scan, at, stamp, [timeValue(clock.value.hour, clock.value.minute)])
  const marked = readHourMark(scan, clock)
  const { hour, minute, hasColon } = marked.value
  const half = readHalf(scan, marked.next)
  if (half) return timeOf(scan, at, half.next, [timeValue(inHalf(hour, half.value), minute)])

  const isLed = isLedAsTime(scan, at, hour)
  const isHourMarked = isHourWord(scan.word(clock.next)) && marked.next > clock.next
  const readings = scan.written(at).startsWith('0') ? [timeValue(hour, minute)] : bothHalves(hour, minute)
  if (isHourMarked) {
    const isShort = scan.word(clock.next) === 'h' && (scan.language !== 'en' || minute > 0)
    if (!hasColon && !isLed && !(isShort && (minute > 0 || (hour > 4 && hour !== 24 && hour !== 12)))) return undefined
    return withDuration(timeOf(scan, at, marked.next, isLed ? readings : [timeValue(hour, minute)]), marked.value)
  }
  if (marked.next > clock.next) return timeOf(scan, at, marked.next, readings)
  if (hasColon) return withDuration(timeOf(scan, at, clock.next, readings), clock.value)
  const isSpanish = /^a las?$/.test(`${scan.word(at - 2)} ${scan.preceding(at)}`) && scan.language === 'es'
  return isSpanish && endsPhrase(scan, clock.next) ? timeOf(scan, at, clock.next, readings) : undefined
}

/** Minutes from the hour that follows. German "halb neun" is half an hour before nine. */
const aroundHour = phrases(() => [
  [30, 'half past, half-past'],
  [15, 'quarter past, a quarter past, viertel nach'],
  [-15, 'quarter to, a quarter to, viertel vor'],
  [-30, 'halb'],
])

function readAroundHour(scan: Scan, at: number): Read<Moment> | undefined {
  const offset = aroundHour.at(scan, at)
  if (!offset || scan.startsLine(offset.next)) return undefined
  const digits = scan.integer(offset.next, 2)
  const named = digits === undefined ? readCardinal(scan, offset.next) : { value: digits, next: offset.next + 1 }
  if (!named || !Number.isInteger(named.value) || named.value < 1 || named.value > 12) return undefined
  const { hour, minute } = clockAt(named.value, offset.value)
  const next = clockWords.at(scan, named.next)?.next ?? named.next
  const half = readHalf(scan, next)
  if (!half) return timeOf(scan, at, next, bothHalves(hour, minute))
  return timeOf(scan, at, half.next, [timeValue(inHalf(hour, half.value), minute)])
}

/** Not "après-midi", nor a MIDI cable. */
function isNamedTime(scan: Scan, at: number): boolean {
  return scan.word(at) !== 'midi' || (scan.language === 'fr' && scan.word(at - 2) !== 'apres')
}

/** The time of an ISO 8601 timestamp is on the 24-hour clock, and its zone is no second time. */
function readTimestampEnd(scan: Scan, at: number, next: number): number | undefined {
  if (!scan.attached(at) || scan.attached(at - 1) !== 't') return undefined
  if (scan.attached(next) === 'z') return next + 1
  const hasOffset = /^[+-]$/.test(scan.attached(next)) && scan.is(next + 1, 'digits')
  return hasOffset ? next + (scan.attached(next + 2) === ':' ? 4 : 2) : next
}

function isLedAsTime(scan: Scan, at: number, hour: number): boolean {
  const before = scan.preceding(at)
  if (scan.language === 'en') return /^(?:at|until|à)$/.test(scan.written(at - 1)) && scan.attached(at + 1) === 'h'
  // "De 2 a 4 horas" is how long something takes; a time would be "a las 4" or "às 4".
  if (before === 'a' && scan.language !== 'fr') return hour > 12 && hour < 24
  return leadsTime(before)
}

function timeOf(scan: Scan, at: number, next: number, readings: string[]): Read<Moment> {
  return { value: { kind: 'time', value: readings[0] ?? '', readings, ...scan.span(at, next) }, next }
}

/** `2:30` and `2h30` are also how long something takes. */
function withDuration(time: Read<Moment>, { hour, minute, hasColon }: Clock): Read<Moment> {
  const isLikeClock = hasColon && (minute === 0 || hour > 12 || time.value.text.startsWith('0'))
  if (isLikeClock) return time
  const duration =
    minute === 0
      ? inUnit(plainNumber(hour, time.value), 'hour')
      : inUnit(plainNumber(hour * 60 + minute, time.value), 'minute')
  return { ...time, value: { ...time.value, alternatives: [duration] } }
}

function endsPhrase(scan: Scan, at: number): boolean {
  return !scan.is(at, 'word') || /^(?:y|a|o|en|el|del|hasta|para|con)?$/.test(scan.following(at))
}

function readClock(scan: Scan, at: number): Read<Clock> | undefined {
  const dotted = /^(\d\d?)\.(\d\d)$/.exec(scan.written(at))
  if (dotted)
    return readUnit(scan, at + 1)
      ? undefined
      : { value: { hour: Number(dotted[1]), minute: Number(dotted[2]), hasColon: false }, next: at + 1 }
  const hour = scan.integer(at, 2)
  if (hour !== undefined && scan.attached(at + 1) === ':' && /^(?:\d\d|0)$/.test(scan.attached(at + 2))) {
    const hasSeconds = scan.attached(at + 3) === ':' && /^\d\d(?:[.,]\d+)?$/.test(scan.attached(at + 4))
    return { value: { hour, minute: Number(scan.written(at + 2)), hasColon: true }, next: at + (hasSeconds ? 5 : 3) }
  }
  const whole = hour === undefined ? readCardinal(scan, at) : { value: hour, next: at + 1 }
  if (!whole || !Number.isInteger(whole.value)) return undefined
  const minutes = readSpeltMinutes(scan, whole.next, hour === undefined)
  return { value: clockAt(whole.value, minutes?.value ?? 0), next: minutes?.next ?? whole.next }
}

const pastTheHour = phrases(() => [
  [30, 'y media, e meia, et demie'],
  [15, 'y cuarto, et quart'],
  [-15, 'menos cuarto, moins le quart'],
])

/** Minutes below zero count back from the hour. */
function clockAt(hour: number, minutes: number, hasColon = false): Clock {
  return minutes < 0 ? { hour: hour - 1 || 12, minute: 60 + minutes, hasColon } : { hour, minute: minutes, hasColon }
}

function readSpeltMinutes(scan: Scan, at: number, isHourSpelt: boolean): Read<number> | undefined {
  const minutes = pastTheHour.at(scan, at) ?? (isHourSpelt ? readCardinal(scan, scan.skipHyphen(at)) : undefined)
  return minutes && Math.abs(minutes.value) >= 10 && !scan.startsLine(at) ? minutes : undefined
}

/** Passes "Uhr", "o'clock" or "h", and takes the minutes of "17h30" and "17 Uhr 30". */
function readHourMark(scan: Scan, clock: Read<Clock>): Read<Clock> {
  const word = scan.following(clock.next)
  const afterMark = isHourWord(word) ? clock.next + 1 : word && clockWords.at(scan, clock.next)?.next
  if (!afterMark) return clock
  const hasMinutes =
    clock.value.minute === 0 && /^[0-5]\d$/.test(scan.following(afterMark)) && !readUnit(scan, afterMark + 1)
  const minutes = hasMinutes
    ? { value: Number(scan.written(afterMark)), next: afterMark + 1 }
    : pastTheHour.at(scan, afterMark)
  const { hour, minute, hasColon } = clock.value
  return { value: clockAt(hour, minutes?.value ?? minute, hasColon), next: minutes?.next ?? afterMark }
}

function readHalf(scan: Scan, at: number): Read<Half> | undefined {
  if (scan.startsLine(at)) return undefined
  // German "am" means "on": "um 5 am Montag".
  if (scan.written(at) === 'am' && scan.language === 'de' && !scan.attached(at)) return undefined
  // "2 hours in the morning" is a duration.
  if (scan.language === 'en' && isHourWord(scan.word(at - 1))) return undefined
  return halves.at(scan, at)
}

function inHalf(hour: number, half: Half): number {
  if (hour > 12) return hour
  const isLate = half === 'afternoon' || (half === 'night' && hour > 5 && hour < 12)
  return (hour % 12) + (isLate ? 12 : 0)
}
