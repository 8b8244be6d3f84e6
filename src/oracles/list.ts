import { factOracles } from './facts/list.ts'
import { meaningOracles } from './meaning/list.ts'
import type { Oracle } from './oracle.ts'
import { retrievalOracles } from './retrieval/list.ts'
import { toolArgs } from './tools/tool-args.ts'
import { toolBudget } from './tools/tool-budget.ts'
import { toolCalled } from './tools/tool-called.ts'
import { toolOrder } from './tools/tool-order.ts'
import { toolsWithin } from './tools/tools-within.ts'
import { contains } from './values/contains.ts'
import { equals } from './values/equals.ts'
import { expr } from './values/expr.ts'
import { jsonSchema } from './values/json-schema.ts'
import { oneOf } from './values/one-of.ts'
import { range } from './values/range.ts'
import { regex } from './values/regex.ts'

/** Every oracle. Validation, the editor's schema and the reference page are derived from this list. */
export const ORACLES: Oracle[] = [
  equals,
  oneOf,
  contains,
  regex,
  jsonSchema,
  range,
  expr,
  toolCalled,
  toolArgs,
  toolOrder,
  toolsWithin,
  toolBudget,
  ...factOracles,
  ...retrievalOracles,
  ...meaningOracles,
]

export function oracleNamed(name: string): Oracle | undefined {
  return ORACLES.find((oracle) => oracle.name === name)
}
