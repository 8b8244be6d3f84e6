import type { Node } from './syntax.ts'

/** Gives the text of a node, or `undefined` to leave it to the printer. */
export type Rewrite = (node: Node, print: (node: Node) => string) => string | undefined

const LEVELS = [
  ['?:'],
  ['||'],
  ['&&'],
  ['==', '!='],
  ['<', '<=', '>', '>=', 'in'],
  ['+', '-'],
  ['*', '/', '%'],
  ['!_', '-_'],
]

function levelOf(node: Node): number {
  const level = LEVELS.findIndex((operators) => operators.includes(node.op))
  return level === -1 ? LEVELS.length : level
}

/** A part of `source` as an expression of its own. The parser's positions leave out brackets, so a slice would not do. */
export function printNode(root: Node, source: string, rewrite?: Rewrite): string {
  const print = (node: Node): string => rewrite?.(node, print) ?? plain(node)
  const operand = (node: Node, level: number): string => (levelOf(node) < level ? `(${print(node)})` : print(node))
  const list = (nodes: Node[]): string => nodes.map(print).join(', ')

  function plain(node: Node): string {
    const level = levelOf(node)
    switch (node.op) {
      case 'value':
        return source.slice(node.start, node.end)
      case 'id':
        return node.args
      case '.':
      case '.?':
        return `${operand(node.args[0], level)}${node.op}${node.args[1]}`
      case '[]':
      case '[?]':
        return `${operand(node.args[0], level)}${node.op.slice(0, -1)}${print(node.args[1])}]`
      case 'call':
        return `${node.args[0]}(${list(node.args[1])})`
      case 'rcall':
        return `${operand(node.args[1], level)}.${node.args[0]}(${list(node.args[2])})`
      case 'list':
        return `[${list(node.args)}]`
      case 'map':
        return `{${node.args.map(([key, value]) => `${print(key)}: ${print(value)}`).join(', ')}}`
      case '!_':
      case '-_':
        return `${node.op[0]}${operand(node.args, level + 1)}`
      case '?:':
        return `${operand(node.args[0], 1)} ? ${operand(node.args[1], 1)} : ${print(node.args[2])}`
      default:
        return `${operand(node.args[0], level)} ${node.op} ${operand(node.args[1], level + 1)}`
    }
  }

  return print(root)
}
