import { plainNumber, type Quantity } from '../fact.ts'
import { phrases } from '../text/phrases.ts'
import type { Read, Scan } from '../text/scan.ts'

type Meaning = Pick<Quantity, 'kind' | 'value' | 'unit' | 'currencies'>

export const impliedValues = phrases<Meaning>(() => [
  [{ kind: 'number', value: 2 }, 'twice, double, doubled, both, zweimal, doppelt, beide, doble, dobro, ambos'],
  [{ kind: 'number', value: 3 }, 'thrice, triple, tripled, dreimal, triplo'],
  [
    { kind: 'money', value: 0, currencies: [] },
    'free, no charge, no fee, no cost, kostenlos, gratuit, gratuite, gratis, gratuito, gratuita',
  ],
  [{ kind: 'percent', value: 50 }, 'halfte, moitie, mitad, metade'],
  [
    { kind: 'percent', value: 100 },
    `full refund, fully refundable, fully refunded, volle erstattung, volle ruckerstattung, remboursement integral,
    reembolso completo, reembolso total, reembolso integral`,
  ],
  [
    { kind: 'duration', value: 1, unit: 'night' },
    'nightly, per night, /night, pro nacht, par nuit, por noche, por noite',
  ],
  [
    { kind: 'duration', value: 1, unit: 'week' },
    'weekly, per week, /week, wochentlich, pro woche, hebdomadaire, par semaine, semanal, por semana',
  ],
  [
    { kind: 'duration', value: 1, unit: 'month' },
    'monthly, per month, /month, /mo, monatlich, pro monat, mensuel, par mois, mensual, al mes, mensal, por mes',
  ],
  [{ kind: 'duration', value: 3, unit: 'month' }, 'quarterly, vierteljahrlich, trimestriel, trimestral'],
  [
    { kind: 'duration', value: 1, unit: 'year' },
    'annual, annually, yearly, per year, /year, jahrlich, pro jahr, annuel, par an, anual, al ano, por ano',
  ],
])

/** "Twice", "free" and "annual" state no figure, but a source that says so supports "2 times", "$0" and "12 months". */
export function readImplied(scan: Scan, at: number): Read<Quantity> | undefined {
  const read = impliedValues.at(scan, at)
  if (!read) return undefined
  const number = plainNumber(read.value.value, scan.span(at, read.next))
  return { value: { ...number, ...read.value, aside: 'implied' }, next: read.next }
}
