import { readsOf } from './reads.ts'
import { childrenOf, type Node } from './syntax.ts'

const FIXED_NAMES = new Set<unknown>(['input', 'expected', 'environment'])
const EITHER = [true, false]

function isFixed(node: Node, bound: string[] = []): boolean {
  return readsOf(node, bound).every(({ path }) => FIXED_NAMES.has(path[0]))
}

/** Whether the node is this macro over the calls, with a body that looks at nothing but one call and the case. */
function loopsOverCalls(node: Node, macro: string): boolean {
  if (node.op !== 'rcall' || node.args[0] !== macro || !isCalls(node.args[1])) return false
  const [variable, ...body] = node.args[2]
  return variable?.op === 'id' && body.every((part) => isFixed(part, [variable.args]))
}

function isCalls(node: Node): boolean {
  return node.op === 'id' ? node.args === 'tool_calls' : loopsOverCalls(node, 'filter') || loopsOverCalls(node, 'map')
}

function isCount(node: Node): boolean {
  return (node.op === 'call' || node.op === 'rcall') && node.args[0] === 'size' && childrenOf(node).every(isCalls)
}

/** The values of a condition that no later tool call could change: once `tool_calls.exists(…)` is true, it stays so. */
export function settledValues(node: Node): boolean[] {
  if (isFixed(node)) return EITHER
  if (loopsOverCalls(node, 'exists')) return [true]
  if (loopsOverCalls(node, 'all')) return [false]
  switch (node.op) {
    case '!_':
      return settledValues(node.args).map((value) => !value)
    case '&&':
    case '||':
      return EITHER.filter((value) => node.args.every((part) => settledValues(part).includes(value)))
    case 'in':
      return isFixed(node.args[0]) && isCalls(node.args[1]) ? [true] : []
    case '>':
    case '>=':
    case '<':
    case '<=': {
      const [left, right] = node.args
      if (isCount(left) && isFixed(right)) return [node.op.startsWith('>')]
      return isFixed(left) && isCount(right) ? [node.op.startsWith('<')] : []
    }
    default:
      return []
  }
}
