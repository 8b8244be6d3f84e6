import type { Pool, PooledCase } from '../domain/baseline.ts'
import { ALL, type Case } from '../domain/case.ts'
import type { Property } from '../domain/property.ts'
import type { Tally } from '../domain/tally.ts'
import { isCompared, Series } from './series.ts'

/** A selected case beside what the baseline holds of it. */
export interface Comparison {
  tally: Tally
  /** Absent if the case is new or was edited. */
  pooled: PooledCase | undefined
  /** One for each distributional property, enforced or not. */
  series: Series[]
  /** `*` over all the enforced ones. */
  whole: Series | undefined
  /** `*` over those that the baseline has too; `whole` if it has none. */
  overall: Series | undefined
}

export function compare(tally: Tally, baseline: Pool | undefined): Comparison {
  const pooled = pooledCase(tally.case, baseline)
  const series = tally.case.properties.filter(hasRate).map(({ id, enforce }) => {
    return new Series(tally, [id], enforce, isComparable(tally.case, pooled, id) ? pooled : undefined)
  })
  const rated = series.filter(({ enforced }) => enforced)
  const compared = rated.filter(isCompared)
  const whole = joined(rated, pooled)
  const overall = compared.length === 0 || compared.length === rated.length ? whole : joined(compared, pooled)
  return { tally, pooled, series, whole, overall }
}

function joined(parts: readonly Series[], pooled: PooledCase | undefined): Series | undefined {
  // `*` over one property is that very series, which is how the two are known to be one test.
  if (parts.length <= 1) return parts[0]
  const ids = parts.map((part) => part.ids[0]!)
  return new Series(parts[0]!.tally, ids, true, parts.every(isCompared) ? pooled : undefined)
}

function hasRate(property: Property): boolean {
  return property.severity === 'distributional' && property.scope === 'run'
}

export function pooledCase(testCase: Case, pool: Pool | undefined): PooledCase | undefined {
  const pooled = pool?.cases.get(testCase.id)
  return pooled?.hash === testCase.hash ? pooled : undefined
}

export function isComparable(testCase: Case, pooled: PooledCase | undefined, id: string): pooled is PooledCase {
  const hash = pooled?.property_hashes[id]
  return typeof hash === 'string' && hash === testCase.property_hashes[id]
}

export function isInSlice({ slices }: Pick<Case, 'slices'>, slice: string): boolean {
  return slice === ALL || slices.includes(slice)
}

/** The members of each slice: `all` first, then the others as the cases name them. */
export function bySlice<T extends { tally: Tally }>(members: readonly T[]): Map<string, T[]> {
  const slices = new Map<string, T[]>([[ALL, [...members]]])
  for (const member of members) {
    for (const name of member.tally.case.slices) {
      const slice = slices.get(name)
      if (!slice) slices.set(name, [member])
      else if (name !== ALL && slice.at(-1) !== member) slice.push(member)
    }
  }
  return slices
}
