import { lazy } from '../../domain/lazy.ts'
import { phrases } from '../text/phrases.ts'

const DAY = 86_400

/** Dimension, size in the dimension's base unit, and spellings. */
type UnitRow = [dimension: string, size: number, spellings: string]

const UNITS: Record<string, UnitRow> = {
  millisecond: [
    'time',
    0.001,
    'ms, millisecond, milliseconds, millisekunden, millisecondes, milisegundos, milissegundos',
  ],
  second: [
    'time',
    1,
    's, sec, secs, second, seconds, sek, sekunde, sekunden, seconde, secondes, segundo, segundos, seg',
  ],
  minute: ['time', 60, 'min, mins, minute, minutes, minuten, minuto, minutos'],
  hour: [
    'time',
    3600,
    'h, hr, hrs, hour, hours, business hours, working hours, std, stunde, stunden, heure, heures, hora, horas',
  ],
  day: [
    'time',
    DAY,
    'd, day, days, tag, tage, tagen, tages, kalendertage, kalendertagen, jour, jours, journee, journees, dia, dias',
  ],
  night: ['time', DAY, 'night, nights, nacht, nachte, nachten, nuit, nuits, noche, noches, noite, noites'],
  business_day: [
    'working time',
    1,
    `business day, business days, business-day, working day, working days, working-day, work days, workday, workdays,
    banking day, banking days, bankarbeitstage, bankarbeitstagen, werktag, werktage, werktagen, arbeitstag, arbeitstage, arbeitstagen, jour ouvre, jours ouvres, jour ouvrable,
    jours ouvrables, dia habil, dias habiles, dia laborable, dias laborables, dia util, dias uteis`,
  ],
  week: ['time', 7 * DAY, 'wk, wks, week, weeks, woche, wochen, semaine, semaines, semana, semanas'],
  fortnight: ['time', 14 * DAY, 'fortnight, fortnights'],
  month: ['time', 30 * DAY, 'mo, mos, month, months, monat, monate, monaten, monats, mois, mes, meses'],
  year: ['time', 365 * DAY, 'yr, yrs, year, years, jahr, jahre, jahren, jahres, an, ans, annee, annees, ano, anos'],
  decade: [
    'time',
    3650 * DAY,
    'decade, decades, jahrzehnt, jahrzehnte, jahrzehnten, decennie, decennies, decada, decadas',
  ],
  century: ['time', 36_500 * DAY, 'centuries, jahrhunderte, jahrhunderten, siecles, siglos, seculos'],

  µg: ['mass', 1e-6, 'µg, mcg, microgram, micrograms'],
  mg: ['mass', 1e-3, 'mg, milligram, milligrams, milligramm, milligrammes, miligramos, miligramas'],
  g: ['mass', 1, 'g, gram, grams, gramm, gramme, grammes, gramo, gramos, grama, gramas'],
  kg: [
    'mass',
    1e3,
    'kg, kgs, kilo, kilos, kilogram, kilograms, kilogramm, kilogrammes, kilogramos, quilo, quilos, quilogramas',
  ],
  oz: ['mass', 28.349523125, 'oz, ounce, ounces, unzen, onzas, oncas'],
  lb: ['mass', 453.59237, 'lb, lbs, pound, pounds, pfund, livre, livres, libra, libras'],

  mm: ['length', 1e-3, 'mm, millimeter, millimeters, millimetre, millimetres, milimetros'],
  cm: ['length', 0.01, 'cm, centimeter, centimeters, centimetre, centimetres, zentimeter, centimetros'],
  m: ['length', 1, 'm, meter, meters, metre, metres, metern, metro, metros'],
  km: ['length', 1e3, 'km, kilometer, kilometers, kilometre, kilometres, kilometern, kilometros, quilometros'],
  in: ['length', 0.0254, 'inch, inches, zoll, pouce, pouces, pulgada, pulgadas, polegada, polegadas'],
  ft: ['length', 0.3048, 'ft, foot, feet, fuss, pieds'],
  yd: ['length', 0.9144, 'yd, yard, yards'],
  mi: ['length', 1609.344, 'mile, miles, meile, meilen, milla, millas, milha, milhas'],

  'm²': [
    'area',
    1,
    `m², sqm, sq m, square meters, square metres, square-meter, square-metre, qm, quadratmeter, quadratmetern, metres carres,
    metros cuadrados, metros quadrados`,
  ],
  'ft²': ['area', 0.09290304, 'ft², sqft, sq ft, sq. ft, square feet, square foot, square-foot'],

  ml: ['volume', 1e-3, 'ml, milliliter, milliliters, millilitre, millilitres, mililitros'],
  cl: ['volume', 0.01, 'cl, centilitres'],
  l: ['volume', 1, 'l, liter, liters, litre, litres, litern, litro, litros'],
  tsp: ['volume', 0.005, 'tsp, teaspoon, teaspoons'],
  tbsp: ['volume', 0.015, 'tbsp, tablespoon, tablespoons'],
  cup: ['volume', 0.24, 'cup, cups'],
  gal: ['volume', 3.785411784, 'gal, gallon, gallons'],

  'km/h': ['speed', 1, 'km/h, kph, kmh, kilometers per hour, kilometres per hour'],
  mph: ['speed', 1.609344, 'mph, miles per hour, miles an hour'],

  '°C': [
    'temperature',
    1,
    '°c, ºc, ℃, celsius, degrees celsius, degrees c, degrees centigrade, grad celsius, degres celsius, grados celsius, grados centigrados, graus celsius',
  ],
  '°F': [
    'temperature',
    1,
    '°f, ºf, ℉, fahrenheit, degrees fahrenheit, degrees f, grad fahrenheit, degres fahrenheit, grados fahrenheit, graus fahrenheit',
  ],

  KB: ['data', 1e3, 'kb, kib, kilobyte, kilobytes'],
  MB: ['data', 1e6, 'mb, mib, megabyte, megabytes'],
  GB: ['data', 1e9, 'gb, gib, gigabyte, gigabytes'],
  TB: ['data', 1e12, 'tb, tib, terabyte, terabytes'],

  kbps: ['data rate', 1e3, 'kbps, kbit/s, kbit'],
  Mbps: ['data rate', 1e6, 'mbps, mbit/s, mbit, megabits'],
  Gbps: ['data rate', 1e9, 'gbps, gbit/s, gbit, gigabits'],

  Hz: ['frequency', 1, 'hz, hertz'],
  kHz: ['frequency', 1e3, 'khz, kilohertz'],
  MHz: ['frequency', 1e6, 'mhz, megahertz'],
  GHz: ['frequency', 1e9, 'ghz, gigahertz'],

  W: ['power', 1, 'w, watt, watts, vatios'],
  kW: ['power', 1e3, 'kw, kilowatt, kilowatts, kilovatios'],
  Wh: ['energy', 1, 'wh, watt-hour, watt-hours, watt hours, wattstunden'],
  kWh: ['energy', 1e3, 'kwh, kilowatt-hour, kilowatt-hours, kilowatt hours, kilowattstunden'],
  V: ['voltage', 1, 'v, volt, volts, voltios'],
  mAh: ['charge', 1, 'mah'],
  kcal: ['food energy', 1, 'kcal, calories, kalorien, calorias'],
  dB: ['loudness', 1, 'db, decibel, decibels, dezibel'],
  MP: ['resolution', 1, 'mp, megapixel, megapixels'],
}

/** The calendar's own ratios, which the sizes above only come close to. */
const PER_YEAR: Record<string, number> = { week: 52, month: 12, year: 1, decade: 0.1, century: 0.01 }

export const unitNames = phrases<string>(() => Object.entries(UNITS).map(([unit, row]) => [unit, row[2]]))

const unitsByWord = lazy(
  () => new Map(Object.entries(UNITS).flatMap(([unit, row]) => row[2].split(/,\s*/).map((word) => [word, unit]))),
)

export function unitOfWord(word: string): string | undefined {
  return unitsByWord().get(word)
}

export function dimensionOf(unit: string): string | undefined {
  return UNITS[unit]?.[0]
}

export function kindOfUnit(unit: string): 'duration' | 'number' {
  return dimensionOf(unit)?.endsWith('time') ? 'duration' : 'number'
}

/** The units that this one converts to, itself included. */
export function unitsLike(unit: string): string[] {
  return Object.keys(UNITS).filter((other) => dimensionOf(other) === dimensionOf(unit))
}

export function convert(value: number, from: string, to: string): number {
  if (from === to) return value
  if (from === '°C') return value * 1.8 + 32
  if (from === '°F') return (value - 32) / 1.8
  const [fromPerYear, toPerYear] = [PER_YEAR[from], PER_YEAR[to]]
  if (fromPerYear && toPerYear) return (value * toPerYear) / fromPerYear
  return (value * (UNITS[from]?.[1] ?? 1)) / (UNITS[to]?.[1] ?? 1)
}
