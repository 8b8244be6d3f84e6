import type { Case } from '../../domain/case.ts'
import { UsageError } from '../../domain/problem.ts'
import type { Property } from '../../domain/property.ts'
import type { Suite } from '../../domain/suite.ts'
import { code, listNames } from '../../domain/text.ts'
import { unknownName } from '../../files/unknown-name.ts'

/** A property, and a case that has it. */
export interface Subject {
  property: Property
  case: Case
  /** Whether that case gives the labelled replies their `input`, `context` and `expected`, where they have none. */
  lendsData: boolean
}

/** The property with this id: the named case's, or else the suite's, or else the one that its cases agree on. */
export function findProperty(suite: Suite, id: string, caseId?: string): Subject {
  const cases = caseId === undefined ? suite.cases : suite.cases.filter((testCase) => testCase.id === caseId)
  if (caseId !== undefined && cases.length === 0) {
    const known = suite.cases.map((testCase) => testCase.id)
    throw new UsageError(unknownName('case', caseId, known))
  }
  const found = cases.flatMap((testCase) =>
    testCase.properties.filter((property) => property.id === id).map((property) => ({ property, case: testCase })),
  )
  const [first] = found
  if (!first) {
    const known = new Set(cases.flatMap(({ properties }) => properties.map((property) => property.id)))
    throw new UsageError(unknownName('property', id, known))
  }
  if (caseId !== undefined) return { ...first, lendsData: true }
  const shared = found.find(({ property }) => suite.properties?.includes(property))
  if (shared) return { ...shared, lendsData: false }
  if (found.every(({ property }) => property.hash === first.property.hash && property.turn === first.property.turn)) {
    return { ...first, lendsData: found.length === 1 }
  }
  throw new UsageError({
    message: `The cases ${listNames(found.map((one) => one.case.id))} define ${code(id)} in different ways.`,
    remedy: `Choose one: --case ${first.case.id}`,
  })
}
