import type { Json } from '../domain/json.ts'
import { nearest } from '../domain/nearest.ts'
import { type Issue, messageOf } from '../domain/problem.ts'
import { clip, code, listNames } from '../domain/text.ts'
import { fromCel, withMaps } from './cel-values.ts'
import { decimalArithmetic, isDecimalOperator } from './decimal-arithmetic.ts'
import { dialect } from './dialect.ts'
import { celEnvironment } from './environment.ts'
import { ExpressionError } from './expression-error.ts'
import { compilePattern } from './pattern.ts'
import { printNode, type Rewrite } from './print-node.ts'
import { type Read, readsOf } from './reads.ts'
import { depthOf, type Node, nodesOf, pathOf, pathText } from './syntax.ts'
import { valueAt } from './value-at.ts'

export interface Expression {
  source: string
  syntax: Node
  reads: Read[]
  names: ReadonlySet<string>
  /** The type of its value, in CEL's words: `dyn` if only the data can tell. */
  type: string
  /** Throws an `ExpressionError`. */
  evaluate(scope: object): Json
  /** As `evaluate`, but a field that the data lacks gives `undefined`. */
  find(scope: object): Json | undefined
}

interface LibraryError {
  code?: string
  summary?: string
  range?: { start: number }
}

const MISSING = new Set<unknown>([
  'no_such_key',
  'index_out_of_bounds',
  'unknown_variable',
  'invalid_comprehension_range',
])
const MOST_LEVELS = 500
const MOST_KEPT = 10_000
const compiled = new Map<string, Expression>()

/** Throws an `ExpressionError` for one that is not valid. Each source is compiled once. */
export function compileExpression(source: string): Expression {
  let expression = compiled.get(source)
  if (!expression) {
    if (compiled.size >= MOST_KEPT) compiled.clear()
    expression = compile(source)
    compiled.set(source, expression)
  }
  return expression
}

export function evaluate(source: string, scope: object): Json {
  return compileExpression(source).evaluate(scope)
}

/** What is wrong with an expression that may use these names. */
export function expressionIssues(source: string, names: readonly string[], path: Issue['path'] = []): Issue[] {
  try {
    const unknown = [...compileExpression(source).names].filter((name) => !names.includes(name))
    return unknown.map((name) => {
      const guess = nearest(name, names)
      const remedy = guess ? `Did you mean ${code(guess)}?` : `Use ${listNames(names, 20)}; text goes in quotes.`
      return { path, message: `The expression ${code(source)} uses the unknown name ${code(name)}.`, remedy }
    })
  } catch (error) {
    if (error instanceof ExpressionError) return [error.toIssue(path)]
    throw error
  }
}

function compile(source: string): Expression {
  const syntax = parse(source)
  if (depthOf(syntax) > MOST_LEVELS) {
    throw new ExpressionError(
      `The expression ${code(clip(source, 60))} is deeper than the limit of ${MOST_LEVELS} operators.`,
      'Shorten it: a long chain of `||` can be one `in` with a list.',
    )
  }
  const reads = readsOf(syntax)
  const names = new Set(reads.map(({ path }) => String(path[0])))
  const { program, type } = typeCheck(source, syntax)
  const plainPath = reads.length > 0 ? pathOf(syntax) : undefined

  function run(scope: object, mayRetry = true): Json {
    try {
      return fromCel(program(scope))
    } catch (error) {
      const { code: kind } = error as LibraryError
      if (kind === 'unsupported_type' && mayRetry) return run(withMaps(scope) as object, false)
      const missing = MISSING.has(kind)
      const lacking = missing && reads.find(({ path, certain }) => certain && valueAt(scope, path) === undefined)
      const cause = lacking ? `there is no ${code(pathText(lacking.path))}` : summaryOf(error)
      const remedy = missing
        ? 'Guard a field that may be absent with has().'
        : 'Check the types of the values that it reads.'
      throw new ExpressionError(`${code(source)} cannot be evaluated: ${cause}.`, remedy, { missing, names })
    }
  }

  function find(scope: object): Json | undefined {
    if (plainPath) return valueAt(scope, plainPath)
    try {
      return run(scope)
    } catch (error) {
      if (error instanceof ExpressionError && error.missing) return undefined
      throw error
    }
  }

  function evaluateOn(scope: object): Json {
    const value = plainPath && valueAt(scope, plainPath)
    return value === undefined ? run(scope) : value
  }

  return { source, syntax, reads, names, type, evaluate: evaluateOn, find }
}

function parse(source: string): Node {
  try {
    return celEnvironment().parse(source).ast
  } catch (error) {
    const start = (error as LibraryError).range?.start
    const where = start === undefined ? '' : ` at character ${start + 1}`
    throw new ExpressionError(
      `The expression ${code(source)} is not valid${where}: ${summaryOf(error)}.`,
      'Write CEL, such as: output.total > 0 && output.currency == "EUR"',
    )
  }
}

function typeCheck(source: string, syntax: Node): { program: (scope: object) => unknown; type: string } {
  try {
    for (const node of nodesOf(syntax)) {
      const pattern = node.op === 'rcall' && node.args[0] === 'matches' ? node.args[2][0] : undefined
      if (pattern?.op === 'value' && typeof pattern.args === 'string') compilePattern(pattern.args)
    }
    const program = celEnvironment().parse(printNode(syntax, source, dialect))
    const { valid, type = 'dyn', error } = program.check()
    if (!valid) throw error
    if (![...nodesOf(syntax)].some(({ op }) => isDecimalOperator(op))) return { program, type }
    // This rewriting hides the operands' types, so it comes after the check.
    const rewrite: Rewrite = (node, print) => decimalArithmetic(node, print) ?? dialect(node, print)
    return { program: celEnvironment().parse(printNode(syntax, source, rewrite)), type }
  } catch (error) {
    throw new ExpressionError(
      `The expression ${code(source)} is not valid: ${summaryOf(error)}.`,
      'Check the names of its functions and the types of their values; docs/reference.md#expressions lists them.',
    )
  }
}

/** The library's own words, as code: they may quote a run's text. */
function summaryOf(error: unknown): string {
  const summary = (error as LibraryError).summary ?? messageOf(error)
  return code(summary.replaceAll(/dyn<(\w+)>/g, '$1').replaceAll('Operand', 'double'))
}
