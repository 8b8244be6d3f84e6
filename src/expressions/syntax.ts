import type { ASTNode } from '@marcbachmann/cel-js'

export type Node = ASTNode

/** The macros that run over a list, and bind their first argument. */
export const LOOPS = new Set(['all', 'exists', 'exists_one', 'map', 'filter'])

export function childrenOf(node: Node): Node[] {
  switch (node.op) {
    case 'value':
    case 'id':
      return []
    case '.':
    case '.?':
      return [node.args[0]]
    case '!_':
    case '-_':
      return [node.args]
    case 'call':
      return node.args[1]
    case 'rcall':
      return [node.args[1], ...node.args[2]]
    case 'map':
      return node.args.flat()
    default:
      return node.args
  }
}

export function* nodesOf(node: Node): Generator<Node> {
  yield node
  for (const child of childrenOf(node)) yield* nodesOf(child)
}

/** Found without recursion, which a chain of thousands of operators would overflow. */
export function depthOf(root: Node): number {
  let depth = 0
  for (let level = [root]; level.length > 0; level = level.flatMap(childrenOf)) depth++
  return depth
}

/** Whether its time can grow faster than its data: through a pattern, a loop in a loop, or a name bound to a value. */
export function mayRunLong(root: Node): boolean {
  const methods = [...nodesOf(root)].flatMap((node) => (node.op === 'rcall' || node.op === 'call' ? node.args[0] : []))
  return methods.includes('matches') || methods.includes('bind') || methods.filter((name) => LOOPS.has(name)).length > 1
}

/** The keys of a plain path such as `output.lines[0].amount`, starting with the name. */
export function pathOf(node: Node): (string | number)[] | undefined {
  if (node.op === 'id') return [node.args]
  if (node.op !== '.' && node.op !== '[]') return undefined
  const key = node.op === '.' ? node.args[1] : literalKey(node.args[1])
  const parent = pathOf(node.args[0])
  return parent && key !== undefined ? [...parent, key] : undefined
}

function literalKey(node: Node): string | number | undefined {
  if (node.op !== 'value') return undefined
  if (typeof node.args === 'bigint') return Number(node.args)
  return typeof node.args === 'string' ? node.args : undefined
}

const PLAIN_KEY = /^(?!(?:in|true|false|null)$)[A-Za-z_]\w*$/

/** A path as an expression writes it: `row.items[0]['Expected answer']`. */
export function pathText(path: readonly (string | number)[]): string {
  const part = (key: string | number, index: number): string => {
    if (typeof key === 'number') return `[${key}]`
    if (index === 0) return key
    return PLAIN_KEY.test(key)
      ? `.${key}`
      : `['${JSON.stringify(key)
          .slice(1, -1)
          .replaceAll("'", String.raw`\'`)}']`
  }
  return path.map(part).join('')
}
