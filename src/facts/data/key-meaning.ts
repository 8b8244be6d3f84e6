import { isObject, type Json, type JsonObject } from '../../domain/json.ts'
import { scanFacts } from '../scan-facts.ts'
import { fold } from '../text/tokenize.ts'
import { wordList } from '../text/word-list.ts'
import { isCurrencyCode } from '../words/currencies.ts'
import { unitOfWord } from '../words/units.ts'

/** What the fields of an object, or of one around it, say of the numbers beside them. */
export interface Siblings {
  currencies?: readonly string[]
  /** Payment APIs write the currency in lower case, and the amount in its hundredths. */
  mayBeHundredths?: boolean
  unit?: string
}

/** What a key says of its number. */
export type KeyMeaning =
  | { is: 'money'; currencies: readonly string[]; hundredths: 'yes' | 'maybe' | 'no' }
  | { is: 'unit'; unit: string }
  | { is: 'things'; noun: string }
  | { is: 'percent' | 'instant' | 'label' | 'count' | 'unknown' }

const isPrice =
  wordList(`price prices fee fees cost costs subtotal salary charge charges balance fare preis gebuhr kosten
  betrag prix frais montant precio importe costo preco custo`)
/** Money only where a currency is named: `total` also counts things. */
const mayBePrice = wordList(
  'amount total value refund tax discount credit deposit paid due net gross shipping valor monto',
)
const isPercent = wordList('percent percentage pct prozent pourcentage porcentaje percentual porcentagem')
const isInstant = wordList('at date time timestamp ts created updated expires expiry start end until')
const isCount = wordList('count quantity qty number stock menge anzahl cantidad quantidade')
const isThings = wordList(
  'seats users guests passengers adults children infants travelers travellers rooms bags reviews stars',
)
const isLabel = wordList('id ids sku zip postcode code version page room status')
const isShortUnit = wordList('ms sec secs mins hr hrs kg g mg lb lbs oz km cm mm ml kb mb gb tb celsius fahrenheit mph')

export function wordsOfKey(key: string): string[] {
  return fold(key.slice(0, 200).replaceAll(/([a-z])([A-Z])/g, '$1 $2')).match(/[a-z]+|\d+|%/g) ?? []
}

export function meaningOf(key: string, siblings: Siblings): KeyMeaning {
  const all = wordsOfKey(key)
  // The unit after "per" is what the value is for, and the one in `last_30_days` is not the value's.
  const end = all.findIndex((word, at) => word === 'per' || (at > 0 && /^\d/.test(word)))
  const words = end === -1 ? all : all.slice(0, end)
  const last = words.at(-1) ?? ''
  if (words.some((word) => isPercent(word) || word === '%')) return { is: 'percent' }
  const unit = words.map(unitInKey).findLast(Boolean)
  if (unit && (unitInKey(last) || !words.some(isPrice))) return { is: 'unit', unit }
  if (words.at(-2)?.startsWith('temp') && /^[cf]$/.test(last)) return { is: 'unit', unit: `°${last.toUpperCase()}` }
  if (isLabel(last) && !words.some((word) => isPrice(word) || word === 'by')) return { is: 'label' }
  if (isCount(last)) return { is: 'count' }
  if (isThings(last) && !words.some((word) => isPrice(word) || mayBePrice(word))) return { is: 'things', noun: last }

  const code = words.find(isCurrencyCode)?.toUpperCase()
  const inCents = words.includes('cents') || words.includes('centavos')
  const currencies = code ? [code] : siblings.currencies
  if (code || inCents || words.some(isPrice) || (currencies && words.some(mayBePrice))) {
    const hundredths = inCents ? 'yes' : siblings.mayBeHundredths || last === 'minor' ? 'maybe' : 'no'
    return { is: 'money', currencies: currencies ?? [], hundredths }
  }
  if (siblings.unit && /^(?:value|amount|length|duration|quantity|period)$/.test(last))
    return { is: 'unit', unit: siblings.unit }
  return { is: isInstant(last) ? 'instant' : 'unknown' }
}

/** `refund_days` is a duration, but `day` and `year` are parts of a date. */
function unitInKey(word: string): string | undefined {
  const isPlural = /^\w{3,}s$|^(?:tage|monate|jahre|wochen|stunden|minuten)$/.test(word)
  return isPlural || isShortUnit(word) ? unitOfWord(word) : undefined
}

export function siblingsIn(object: JsonObject, outer: Siblings): Siblings {
  const siblings: Siblings = { currencies: outer.currencies, mayBeHundredths: outer.mayBeHundredths }
  const own: string[] = []
  for (const [key, value] of Object.entries(object)) {
    const name = nameOf(value)
    if (!name) continue
    if (/(?:currency(?:_?code)?|w(?:ä|ae)hrung)$|^(?:ccy|devise|moneda|moeda)$/i.test(key)) {
      const [money] = scanFacts(`1 ${name}`)
      const named = money?.kind === 'money' ? money.currencies : undefined
      // Beside `from_currency` and `to_currency`, an amount may be in either.
      own.push(...(named ?? (/^[a-z]{3}$/i.test(name) ? [name.toUpperCase()] : [])))
      // A `settlement_currency` leaves the outer currency in force.
      if (/.currency/i.test(key)) own.push(...(outer.currencies ?? []))
      siblings.currencies = own.length > 0 ? own : undefined
      siblings.mayBeHundredths = /^[a-z]{3}$/.test(name)
    } else if (/^units?$/i.test(key)) siblings.unit = unitOfWord(fold(name).replace('_', ' '))
  }
  return siblings
}

function nameOf(value: Json): string | undefined {
  const name = isObject(value) ? value.code : value
  return typeof name === 'string' && name.length <= 30 ? name : undefined
}
