import { Environment, EvaluationError } from '@marcbachmann/cel-js'
import Big from 'big.js'
import { asText } from '../domain/json.ts'
import { lazy } from '../domain/lazy.ts'
import { fromCel, withMaps } from './cel-values.ts'
import { calculate, registerDecimalArithmetic } from './decimal-arithmetic.ts'
import { withFields } from './parse-output.ts'
import { compilePattern } from './pattern.ts'
import { isRecord, sameValue } from './same-value.ts'

const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  '+': (a, b) => calculate('+', a, b),
  '-': (a, b) => calculate('-', a, b),
  '*': (a, b) => calculate('*', a, b),
  '/': (a, b) => a / b,
  '%': (a, b) => a % b,
}

function decimal(value: unknown, name: string): Big {
  if (typeof value === 'bigint' || Number.isFinite(value)) return new Big(String(value))
  throw new EvaluationError(`${name}() takes numbers, and was given ${value === null ? 'null' : `a ${typeof value}`}`)
}

function sum(list: unknown[]): number {
  return list.reduce<Big>((total, item) => total.plus(decimal(item, 'sum')), new Big(0)).toNumber()
}

function near(a: unknown, b: unknown, tolerance: unknown): boolean {
  return decimal(a, 'near').minus(decimal(b, 'near')).abs().lte(decimal(tolerance, 'near'))
}

function has(value: unknown, key: unknown): boolean {
  if (value instanceof Map) return value.has(key)
  return isRecord(value) && Object.hasOwn(value, String(key)) && Reflect.get(value, String(key)) !== undefined
}

function member(item: unknown, collection: unknown): boolean {
  if (Array.isArray(collection)) return collection.some((other) => sameValue(item, other))
  if (isRecord(collection)) return has(collection, item)
  throw new EvaluationError('"in" needs a list or an object on its right; text has contains()')
}

function parsed(value: unknown): unknown {
  const result = withFields(value)
  return typeof value === 'string' && value.includes('"constructor"') ? withMaps(result) : result
}

/** A date alone is its midnight in UTC. */
function instant(value: unknown): unknown {
  return typeof value === 'string' && /^\d{4}-\d\d-\d\d$/.test(value) ? `${value}T00:00:00Z` : value
}

function create(): Environment {
  const environment = new Environment({ unlistedVariablesAreDyn: true, homogeneousAggregateLiterals: false })
  for (const [operator, apply] of Object.entries(ARITHMETIC)) {
    const mixed = (a: number | bigint, b: number | bigint): number => apply(Number(a), Number(b))
    environment.registerOperator(`double ${operator} int: double`, mixed)
    environment.registerOperator(`int ${operator} double: double`, mixed)
  }
  registerDecimalArithmetic(environment)
  return environment
    .registerOperator('double % double: double', ARITHMETIC['%']!)
    .registerOperator('double == int', sameValue)
    .registerFunction('sum(list): double', sum)
    .registerFunction('near(dyn, dyn, dyn): bool', near)
    .registerFunction('matches(string, string): bool', (text: string, pattern: string) =>
      compilePattern(pattern.normalize()).test(text.normalize()),
    )
    .registerFunction('text(dyn): string', (value: unknown) => asText(fromCel(value)))
    .registerFunction('_normal(dyn): dyn', (value: unknown) => (typeof value === 'string' ? value.normalize() : value))
    .registerFunction('_instant(dyn): dyn', instant)
    .registerFunction('_parsed(dyn): dyn', parsed)
    .registerFunction('_has(dyn, string): bool', has)
    .registerFunction('_member(dyn, dyn): bool', member)
    .registerFunction('_equal(dyn, dyn): bool', sameValue)
}

export const celEnvironment = lazy(create)
