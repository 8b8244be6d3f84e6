import type { Case } from '../domain/case.ts'
import { UsageError } from '../domain/problem.ts'
import type { Property } from '../domain/property.ts'
import type { Suite } from '../domain/suite.ts'
import { code } from '../domain/text.ts'
import { suggestName, unknownName } from '../files/unknown-name.ts'

export function findCase(suite: Suite, id: string): Case {
  const found = suite.cases.find((testCase) => testCase.id === id)
  if (found) return found
  const known = suite.cases.map((testCase) => testCase.id)
  throw new UsageError(unknownName('case', id, known))
}

export function findProperty(testCase: Case, id: string): Property {
  const found = testCase.properties.find((property) => property.id === id)
  if (found) return found
  const known = testCase.properties.map((property) => property.id)
  throw new UsageError({
    place: testCase.place,
    message: `The case ${code(testCase.id)} has no property ${code(id)}.`,
    remedy: suggestName(id, known, 'properties'),
  })
}
