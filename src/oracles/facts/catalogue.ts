import { asText, isObject, type Json } from '../../domain/json.ts'
import { lazy } from '../../domain/lazy.ts'
import { nearest } from '../../domain/nearest.ts'
import { foldCase } from '../../domain/text.ts'
import { parsedIfJson } from '../../expressions/parse-output.ts'
import { sameValue } from '../../expressions/same-value.ts'
import type { FactKind } from '../../facts/fact.ts'
import { claimsIn, factsIn } from '../../facts/facts-in.ts'
import { derive } from '../../facts/support/derive.ts'
import { FactIndex } from '../../facts/support/fact-index.ts'
import { shown } from '../quote.ts'
import { type CatalogueEntry, cellOf } from './read-catalogue.ts'
import { shownFact } from './shown-fact.ts'

/** The values that were looked up, and those not found, each with the entry nearest to it. */
interface LookUp {
  count: number
  missing: { text: string; nearest(): string | undefined }[]
}

export interface Catalogue {
  values(value: Json): LookUp
  facts(value: Json, kind: FactKind, derived: boolean): LookUp
}

export function openCatalogue(entries: CatalogueEntry[], field: string | undefined, ignoreCase: boolean): Catalogue {
  /** A table's cells are text, so `54.90` and 54.9 are one value. Leading zeros make a code. */
  function keyOf(value: Json): string {
    const text = asText(value).trim()
    if (/^-?(?:0|[1-9]\d{0,14})\.\d+$/.test(text)) return String(Number(text))
    return ignoreCase ? foldCase(text) : text
  }
  const cellsOf = ({ value }: CatalogueEntry): Json[] => (isObject(value) ? Object.values(value) : [value])
  const keys = lazy(() => new Set(entries.flatMap(cellsOf).map(keyOf)))
  const index = lazy(
    () =>
      new FactIndex(
        entries.flatMap(({ value, row }) => factsIn(withCurrency(value, row, field))),
        { exact: true },
      ),
  )

  function has(value: Json): boolean {
    if (!isObject(value)) return keys().has(keyOf(value))
    // Only the fields that the catalogue has are compared: an order's line also has a quantity.
    return entries.some((entry) => {
      const shared = Object.entries(value).flatMap(([key, wanted]) => {
        const cell = cellOf(entry.value, key)
        return cell === undefined ? [] : sameValue(cell, wanted) || keyOf(cell) === keyOf(wanted)
      })
      return shared.length > 0 && shared.every(Boolean)
    })
  }

  return {
    values(value) {
      const parsed = parsedIfJson(value)
      const items = [typeof parsed === 'object' ? parsed : value].flat()
      const missing = items.filter((item) => !has(item))
      return {
        count: items.length,
        missing: missing.map((item) => ({
          text: shown(item),
          nearest: () => (typeof item === 'string' ? nearest(item, keys()) : undefined),
        })),
      }
    },
    facts(value, kind, derived) {
      const claims = claimsIn(value)
      const all = claims.map(({ fact }) => fact)
      const listed = new Set(all.filter((fact) => fact.kind !== kind || index().supports(fact)))
      const totals = derived ? derive(claims, listed).derived : undefined
      const missing = claims.filter(({ fact }) => !listed.has(fact) && !totals?.has(fact))
      return {
        count: all.filter((fact) => fact.kind === kind).length,
        missing: missing.map((placed) => ({
          text: shownFact(placed),
          nearest() {
            const closest = index().nearest(placed.fact)
            return closest && shownFact(closest)
          },
        })),
      }
    },
  }
}

/** The value under its field's name and beside its row's currency, which say what it is. */
function withCurrency(value: Json, row: Json, field: string | undefined): Json {
  return field === undefined ? value : { currency: cellOf(row, 'currency') ?? null, [field]: value }
}
