import type { Json } from '../domain/json.ts'
import { ExpressionError } from './expression-error.ts'
import { compileExpression, type Expression } from './expression.ts'
import { printNode } from './print-node.ts'
import { readsOf } from './reads.ts'
import { childrenOf, type Node } from './syntax.ts'

export interface DecidingValue {
  source: string
  value: Json
}

/** Why a condition came out as it did: the operands of the comparisons that decided, or the item that did. */
export function decidingValues({ source, syntax }: Expression, scope: object, result: boolean): DecidingValue[] {
  const textOf = (node: Node): string => printNode(node, source)

  function valueOf(text: string): Json | undefined {
    try {
      return compileExpression(text).evaluate(scope)
    } catch (error) {
      if (error instanceof ExpressionError) return undefined
      throw error
    }
  }

  function named(text: string, expression = text): DecidingValue[] {
    const value = valueOf(expression)
    return value === undefined ? [] : [{ source: text, value }]
  }

  function decide(node: Node, outcome: boolean): DecidingValue[] {
    if (node.op === '!_') return decide(node.args, !outcome)
    if (node.op === '&&' || node.op === '||') {
      return node.args.filter((part) => valueOf(textOf(part)) === outcome).flatMap((part) => decide(part, outcome))
    }
    if (node.op === '?:') return decide(node.args[valueOf(textOf(node.args[0])) ? 1 : 2], outcome)
    if (node.op === 'rcall' && node.args[0] === (outcome ? 'exists' : 'all')) {
      const list = `(${textOf(node.args[1])})`
      const [variable = '', test] = node.args[2].map(textOf)
      const items = valueOf(list)
      const indexes = Array.isArray(items) ? [...items.keys()] : []
      const at = indexes.find((index) => valueOf(`cel.bind(${variable}, ${list}[${index}], ${test})`) === outcome)
      if (at !== undefined) return named(`${textOf(node.args[1])}[${at}]`, `${list}[${at}]`)
    }
    if (node.op === 'rcall' && ['exists', 'all', 'exists_one'].includes(node.args[0]))
      return named(textOf(node.args[1]))
    const isLeaf =
      node.op === 'id' || node.op === '.' || node.op === '[]' || (node.op === 'call' && node.args[0] === 'has')
    const operands = isLeaf ? [node] : childrenOf(node).filter((part) => readsOf(part).length > 0)
    return operands.flatMap((part) => named(textOf(part)))
  }

  return [...new Map(decide(syntax, result).map((found) => [found.source, found])).values()]
}
