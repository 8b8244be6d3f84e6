import type { Environment } from '@marcbachmann/cel-js'
import Big from 'big.js'
import type { Rewrite } from './print-node.ts'

/** A number with more digits is a quotient or the like, whose last digit means nothing. */
const WRITTEN_DIGITS = 13

const OPERATORS = {
  '+': { binary: (a: number, b: number) => a + b, decimal: 'plus' },
  '-': { binary: (a: number, b: number) => a - b, decimal: 'minus' },
  '*': { binary: (a: number, b: number) => a * b, decimal: 'times' },
} as const
type Operator = keyof typeof OPERATORS

export function isDecimalOperator(operator: string): operator is Operator {
  return Object.hasOwn(OPERATORS, operator)
}

const isWritten = (value: number): boolean =>
  Number.isFinite(value) && Number(value.toPrecision(WRITTEN_DIGITS)) === value

/** As on paper, so that `19.99 - 19` is 0.99. */
export function calculate(operator: Operator, a: number, b: number): number {
  const { binary, decimal } = OPERATORS[operator]
  const areWhole = Number.isInteger(a) && Number.isInteger(b)
  return !areWhole && isWritten(a) && isWritten(b) ? new Big(a)[decimal](b).toNumber() : binary(a, b)
}

/** The library's operators for two doubles cannot be replaced, so the left operand is given a type of its own. */
class Operand {
  readonly value: number

  constructor(value: number) {
    this.value = value
  }
}

export function registerDecimalArithmetic(environment: Environment): void {
  environment.registerType('Operand', Operand)
  environment.registerFunction('_operand(dyn): dyn', (value: unknown) =>
    typeof value === 'number' ? new Operand(value) : value,
  )
  for (const operator of Object.keys(OPERATORS).filter(isDecimalOperator)) {
    const apply = (a: Operand, b: number | bigint): number => calculate(operator, a.value, Number(b))
    environment.registerOperator(`Operand ${operator} double: double`, apply)
    environment.registerOperator(`Operand ${operator} int: double`, apply)
  }
}

export const decimalArithmetic: Rewrite = (node, print) => {
  if (node.op !== '+' && node.op !== '-' && node.op !== '*') return undefined
  return `_operand(${print(node.args[0])}) ${node.op} dyn(${print(node.args[1])})`
}
