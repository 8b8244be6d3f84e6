import { phrases } from '../text/phrases.ts'
import type { Scan } from '../text/scan.ts'
import { wordList } from '../text/word-list.ts'
import { weekdayAt } from '../words/calendar-words.ts'

const isFiller = wordList(', . ( - the den der dem le el dia feira morning afternoon evening')
const joinsDays = wordList('- to through thru and or bis und oder au et ou a al y o e')

const links = phrases(() => [
  [
    true,
    `(, (a, is a, was a, falls on a, falls on, fell on a, will be a, which is a, which falls on a, that's a, ist ein, war ein, fallt auf einen,
    est un, tombe un, es, es un, cae en, e um, e uma, e, cai num, cai numa, cai em um, cai em uma`,
  ],
])

/** The day of the week that the text gives the date between these tokens. */
export function weekdayOf(scan: Scan, at: number, next: number): number | undefined {
  return weekdayBefore(scan, at) ?? weekdayAfter(scan, next)
}

function weekdayBefore(scan: Scan, at: number): number | undefined {
  let dayAt = at - 1
  while (at - dayAt < 6 && isFiller(scan.preceding(dayAt + 1))) {
    // A full stop ends the sentence, unless it shortens the weekday.
    if (scan.word(dayAt) === '.' && scan.word(dayAt - 1).length > 5) return undefined
    dayAt--
  }
  if (scan.startsLine(dayAt + 1)) return undefined
  // In "Monday to Friday, June 1-5", the nearest weekday is not the date's.
  const endsRange =
    joinsDays(scan.preceding(dayAt)) && (weekdayAt(scan, dayAt - 2) !== undefined || scan.word(dayAt - 2) === 'feira')
  return endsRange ? undefined : weekdayAt(scan, dayAt)
}

function weekdayAfter(scan: Scan, next: number): number | undefined {
  const linkAt = scan.skip(next, ',')
  const linked = scan.startsLine(linkAt) ? undefined : links.at(scan, linkAt)?.next
  const dayAt = linked ?? (linkAt > next ? scan.skip(linkAt, 'a', 'ein', 'un', 'um', 'uma') : undefined)
  if (dayAt === undefined || scan.startsLine(dayAt)) return undefined
  // In "May 4, Tuesday, May 5" and "4 de maio e terça, 5 de maio", the weekday opens the next date.
  const afterDay = scan.word(dayAt + 2) === 'feira' ? dayAt + 3 : dayAt + 1
  const opensNext =
    scan.word(afterDay) === ',' ? !linked || scan.word(linkAt) === 'e' : joinsDays(scan.following(afterDay))
  if (opensNext || (!linked && !/^[.;)!]?$/.test(scan.following(afterDay)) && dayAt === linkAt)) return undefined
  return scan.is(afterDay, 'digits') && !scan.startsLine(afterDay) ? undefined : weekdayAt(scan, dayAt)
}
