import { ownValue } from '../domain/own-value.ts'
import { costBudget } from './budgets/cost-budget.ts'
import { latencyBudget } from './budgets/latency-budget.ts'
import { tokenBudget } from './budgets/token-budget.ts'
import { custom } from './custom/custom.ts'
import { factOracles } from './facts/list.ts'
import { goldenTrace } from './golden/golden-trace.ts'
import { meaningOracles } from './meaning/list.ts'
import type { Effect, Oracle } from './oracle.ts'
import { emitted } from './policies/emitted.ts'
import { finalState } from './policies/final-state.ts'
import { httpStatus } from './policies/http-status.ts'
import { noFalseSuccess } from './policies/no-false-success.ts'
import { testPassed } from './policies/test-passed.ts'
import { toolConfirmed } from './policies/tool-confirmed.ts'
import { toolOnce } from './policies/tool-once.ts'
import { toolStates } from './policies/tool-states.ts'
import { transitions } from './policies/transitions.ts'
import { retrievalOracles } from './retrieval/list.ts'
import { length } from './text/length.ts'
import { sections } from './text/sections.ts'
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

/** Every oracle. Listing one here is all that the loader, the editor's schema and the reference need. */
export const ORACLES: Oracle[] = [
  equals,
  oneOf,
  contains,
  regex,
  jsonSchema,
  range,
  expr,
  length,
  sections,
  custom,
  toolCalled,
  toolArgs,
  toolOrder,
  toolsWithin,
  toolBudget,
  toolStates,
  transitions,
  toolConfirmed,
  toolOnce,
  noFalseSuccess,
  finalState,
  emitted,
  httpStatus,
  testPassed,
  goldenTrace,
  latencyBudget,
  tokenBudget,
  costBudget,
  ...factOracles,
  ...retrievalOracles,
  ...meaningOracles,
]

export function oracleNamed(name: string): Oracle | undefined {
  return ORACLES.find((oracle) => oracle.name === name)
}

export function effectOf(oracle: string, option: string): Effect | undefined {
  return ownValue<Effect | undefined>(oracleNamed(oracle)?.effects ?? {}, option)
}
