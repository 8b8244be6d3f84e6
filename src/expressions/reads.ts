import { celEnvironment } from './environment.ts'
import { childrenOf, LOOPS, type Node, pathOf } from './syntax.ts'

/** A part of the scope that an expression looks at. */
export interface Read {
  /** The name, then its keys as far as they are written out. */
  path: (string | number)[]
  /** Whether every evaluation needs it: it is not behind `has()`, a condition or a loop. */
  certain: boolean
}

export function readsOf(node: Node, bound: readonly string[] = [], certain = true): Read[] {
  const path = pathOf(node)
  if (path) {
    const name = String(path[0])
    return bound.includes(name) || celEnvironment().hasVariable(name) ? [] : [{ path, certain }]
  }
  if (node.op === 'rcall' && node.args[2][0]?.op === 'id') {
    const [name, receiver, [variable, ...body]] = node.args
    const inner = [...bound, String(variable!.args)]
    if (LOOPS.has(name))
      return [...readsOf(receiver, bound, certain), ...body.flatMap((part) => readsOf(part, inner, false))]
    if (name === 'bind') return body.flatMap((part, index) => readsOf(part, index === 0 ? bound : inner, certain))
  }
  const guards = node.op === '&&' || node.op === '||' || (node.op === 'call' && node.args[0] === 'has')
  return childrenOf(node).flatMap((child, index) => {
    const isBranch = node.op === '?:' && index > 0
    return readsOf(child, bound, certain && !guards && !isBranch)
  })
}
