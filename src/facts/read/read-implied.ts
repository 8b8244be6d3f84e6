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
  [{ kind: 'duration', value: 1, unit: 'week' }, 'weekly, wochentlich, hebdomadaire, semanal'],
  [{ kind: 'duration', value: 1, unit: 'month' }, 'monthly, monatlich, mensuel, mensual, mensal'],
  [{ kind: 'duration', value: 3, unit: 'month' }, 'quarterly, vierteljahrlich, trimestriel, trimestral'],
  [{ kind: 'duration', value: 1, unit: 'year' }, 'annual, annually, yearly, jahrlich, annuel, anual'],
])

/** "Twice", "free" and "annual" state no figure, but a source that says so supports "2 times", "$0" and "12 months". */
export function readImplied(scan: Scan, at: number): Read<Quantity> | undefined {
  const read = impliedValues.at(scan, at)
  if (!read) return undefined
  const number = plainNumber(read.value.value, scan.span(at, read.next))
  return { value: { ...number, ...read.value, aside: 'implied' }, next: read.next }
}
