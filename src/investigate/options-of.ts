import type { Case } from '../domain/case.ts'
import type { JsonObject } from '../domain/json.ts'
import type { Property } from '../domain/property.ts'
import { oracleNamed } from '../oracles/list.ts'
import { optionsFor } from '../checking/rules.ts'

/** A property's options for one case, and the tools that they name. Both are empty if the options depend on the run. */
export function optionsOf(testCase: Case, property: Property): { options: JsonObject; tools: string[] } {
  const oracle = oracleNamed(property.oracle)!
  try {
    const options = optionsFor(oracle, property, testCase) as JsonObject
    return { options, tools: oracle.names?.(options).tools ?? [] }
  } catch {
    return { options: {}, tools: [] }
  }
}
