import { lazy } from '../../domain/lazy.ts'
import type { Scan } from '../text/scan.ts'
import { numbered, wordList } from '../text/word-list.ts'

const months = lazy(
  () =>
    new Map(
      numbered(
        `january|jan|januar|janner|janvier|janv|enero|ene|janeiro
        february|feb|februar|fevrier|fevr|fev|febrero|fevereiro
        march|mar|marz|maerz|mrz|mars|marzo|marco
        april|apr|avril|avr|abril|abr
        may|mai|mayo|maio
        june|jun|juni|juin|junio|junho
        july|jul|juli|juillet|juil|julio|julho
        august|aug|aout|agosto|ago
        september|sep|sept|septembre|septiembre|setiembre|setembro|set
        october|oct|oktober|okt|octobre|octubre|outubro|out
        november|nov|novembre|noviembre|novembro
        december|dec|dezember|dez|decembre|diciembre|dic|dezembro`,
        1,
      ),
    ),
)

const isIberianOnly = wordList('ago set out ene marco mayo julio')
export const isShortMonth = wordList(
  'jan janv ene feb fevr fev mar mrz apr avr abr jun jul juil aug ago sep sept set oct okt out nov dec dez dic',
)

export function monthAt(scan: Scan, at: number): number | undefined {
  const word = scan.word(at)
  const month = months().get(word)
  if (!month || !isIberianOnly(word)) return month
  return scan.language === 'es' || scan.language === 'pt' || scan.preceding(at) === 'de' ? month : undefined
}

const weekdays = lazy(
  () =>
    new Map(
      numbered(
        `sunday|sonntag|dimanche|domingo
        monday|montag|lundi|lunes|segunda
        tuesday|dienstag|mardi|martes|terca
        wednesday|mittwoch|mercredi|miercoles|quarta
        thursday|donnerstag|jeudi|jueves|quinta
        friday|freitag|vendredi|viernes|sexta
        saturday|samstag|sonnabend|samedi|sabado`,
        0,
      ),
    ),
)
const shortWeekdays = lazy(() => new Map(numbered('sun mon tue|tues wed thu|thur|thurs fri sat', 0)))

/** These are also words and initials, so they need their full stop. */
const dottedWeekdays = lazy(
  () => new Map(numbered('so|dim|dom mo|lun|seg di|ter mi|mer|mie|qua do|jeu|jue|qui fr|ven|vie|sex sa|sam|sab', 0)),
)

export function isCalendarWord(word: string): boolean {
  return months().has(word) || weekdays().has(word)
}

/** From 0 for Sunday. "Sun" and "Sat" need their capital. */
export function weekdayAt(scan: Scan, at: number): number | undefined {
  const word = scan.word(at)
  const isShortened = scan.attached(at + 1) === '.' && (scan.language !== 'en' || scan.attached(at + 2) === ',')
  if (isShortened && dottedWeekdays().has(word) && (word.length > 2 || scan.isCapitalised(at)))
    return dottedWeekdays().get(word)
  return weekdays().get(word) ?? (scan.isCapitalised(at) ? shortWeekdays().get(word) : undefined)
}
