import { type CountryCode, findPhoneNumbersInText, isSupportedCountry } from 'libphonenumber-js/max'
import { UsageError } from '../../domain/problem.ts'
import type { Span } from '../fact.ts'

/** The library is slow on prose, so it sees only runs of digits and of the marks that phone numbers are written with. */
const CANDIDATE = /\(?\+?\(?\d(?:[ \u00a0\u202f().\u2010-\u2013/-]{0,3}\d){5,40}/g

const NOT_A_PHONE = [
  /^\d{4}([-./])\d\d?\1\d\d?(?: \d\d?)?$/, // 2026-09-30, and the hour after it
  /^\d\d?([-./])\d\d?\1(?:\d\d|\d{4})(?: \d\d?)?$/, // 30.09.2026
  /^(?:19|20)\d\d ?[-–/] ?(?:19|20)\d\d$/, // 2019-2024
  /^[1-9]\d{0,2}(?:\.\d{3})+$/, // 12.500.000
  /^\d{1,3}(?:\.\d{1,3}){3}$/, // an IP address
  /^\d+\.\d+$/,
]
const LABELLED_OTHERWISE =
  /(?:#|[$€£]|\b(?:order|invoice|ticket|tracking|reference|ref|account|id|sku|isbn|bestellung|rechnung|commande|facture|pedido|factura|fatura)(?: (?:number|no\.?|id))?(?: is)?["':]{0,2})[ "]{0,2}$/i

const PHONE_WORD =
  /phone|\btel\b|telef|téléph|mobil|\bcell|\bfax|\bcall|\bring\b|\bdial|\btext\b(?!")|\bsms|whatsapp|\breach|contact|hotline|handy|anruf|rufnummer|erreich|appel|llam|móvil|celular|\b(?:my|your|his|her|their|our) number/gi
const OTHER_WORD =
  /(?:\b|_)(?:ids?|items?|products?|variants?|skus?|orders?|accounts?|codes?|tracking|invoices?|serial)\b/i

/** Digits with no plus, trunk zero or grouping are as likely an id, so the words near them decide. Alone, they may be either. */
function isCalledPhone(text: string, index: number, length: number): boolean {
  if (text.trim().length === length) return true
  const before = text.slice(Math.max(0, index - 80), index)
  const cue = [...before.matchAll(PHONE_WORD)].at(-1)
  if (cue) return !OTHER_WORD.test(before.slice(cue.index))
  return (
    text
      .slice(index + length, index + length + 24)
      .split(/[,;\n]/)[0]!
      .search(PHONE_WORD) >= 0
  )
}

function isRegion(region: string): region is CountryCode {
  return isSupportedCountry(region)
}

export function phoneFinder(region: string | undefined): (text: string) => Span[] {
  const country = region?.toUpperCase()
  if (country !== undefined && !isRegion(country)) {
    throw new UsageError({
      message: `"${region}" is not a region with phone numbers.`,
      remedy: 'Give a two-letter country code, such as US, GB or DE.',
    })
  }
  return (text) => {
    if (!country && !text.includes('+')) return []
    return [...text.matchAll(CANDIDATE)].flatMap((candidate) => phonesIn(text, candidate, country))
  }
}

function phonesIn(text: string, { 0: run, index }: RegExpExecArray, defaultCountry: CountryCode | undefined): Span[] {
  const before = text.slice(Math.max(0, index - 24), index)
  if (/(?<!\\)[\p{L}\d_]$/u.test(before)) return []
  if (!run.includes('+')) {
    if (!defaultCountry || LABELLED_OTHERWISE.test(before) || /\p{L}-$/u.test(before)) return []
    if (/^[1-9]\d+$/.test(run) && !isCalledPhone(text, index, run.length)) return []
    if (/^(?:[\p{L}_%€]|,\d| ?€)/u.test(text.slice(index + run.length, index + run.length + 2))) return []
  }
  return findPhoneNumbersInText(run, { defaultCountry })
    .map(({ startsAt, endsAt }) => ({
      start: index + startsAt,
      end: index + endsAt,
      text: run.slice(startsAt, endsAt),
    }))
    .filter((phone) => !NOT_A_PHONE.some((shape) => shape.test(phone.text)))
}
