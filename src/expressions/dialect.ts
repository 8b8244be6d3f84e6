import type { Rewrite } from './print-node.ts'
import { LOOPS, type Node, pathOf } from './syntax.ts'

/** The values that arrive as JSON text: what a model wrote, and what a tool returned to it. */
const JSON_TEXT_KEYS = new Set<unknown>(['output', 'result'])

const TEXT_SEARCHES = new Set(['contains', 'startsWith', 'endsWith'])

export function mayBeJsonText(key: unknown): boolean {
  return JSON_TEXT_KEYS.has(key)
}

function holdsJsonText(node: Node): boolean {
  if (node.op === 'id') return node.args === 'output'
  if (node.op === '.') return mayBeJsonText(node.args[1])
  return node.op === '[]' && node.args[1].op === 'value' && mayBeJsonText(node.args[1].args)
}

function isClaim(path: readonly (string | number)[] | undefined): boolean {
  return path?.at(-2) === 'claims' && (path.length === 2 || (path.length === 3 && path[0] === 'original'))
}

/**
 * Turns an expression as users write it into one that the library evaluates as documented. The functions that it calls
 * are in `environment.ts`.
 */
export const dialect: Rewrite = (node, print) => {
  const parsed = (part: Node): string => (holdsJsonText(part) ? `_parsed(${print(part)})` : print(part))
  switch (node.op) {
    case '.':
      return holdsJsonText(node.args[0]) ? `${parsed(node.args[0])}.${node.args[1]}` : undefined
    case '[]':
      return holdsJsonText(node.args[0]) ? `${parsed(node.args[0])}[${print(node.args[1])}]` : undefined
    case 'in':
      return `_member(${print(node.args[0])}, ${parsed(node.args[1])})`
    case '==':
    case '!=':
      // The library compares two lists only if their first elements have one type.
      return node.args.some(isScalar) && !node.args.some(isData)
        ? undefined
        : `${node.op === '!=' ? '!' : ''}_equal(${node.args.map(print).join(', ')})`
    case '?:':
      return `(${print(node.args[0])}) ? dyn(${print(node.args[1])}) : dyn(${print(node.args[2])})`
    case 'list':
      return `dyn([${node.args.map(print).join(', ')}])`
    case 'call': {
      const [name, [first, ...rest]] = node.args
      if (!first || rest.length > 0) return undefined
      if (name === 'sum') return `sum(${parsed(first)})`
      if (name === 'timestamp') return `timestamp(_instant(${print(first)}))`
      if (name !== 'has' || first.op !== '.') return undefined
      // A claim that the reply does not make is null.
      if (isClaim(pathOf(first))) return `(${print(first)} != null)`
      return `_has(${parsed(first.args[0])}, "${first.args[1]}")`
    }
    case 'rcall': {
      const [name, receiver, args] = node.args
      if (name === 'matches' && args.length === 1) return `matches(${print(receiver)}, ${print(args[0]!)})`
      if (TEXT_SEARCHES.has(name) && args.length === 1)
        return `_normal(${print(receiver)}).${name}(_normal(${print(args[0]!)}))`
      // Numbers from data are fractional.
      if (name === 'substring')
        return `(${print(receiver)}).substring(${args.map((at) => `int(${print(at)})`).join(', ')})`
      if (!LOOPS.has(name) || !holdsJsonText(receiver)) return undefined
      return `${parsed(receiver)}.${name}(${args.map(print).join(', ')})`
    }
    default:
      return undefined
  }
}

function isData(node: Node): boolean {
  return node.op === 'id' || node.op === '.' || node.op === '[]'
}

function isScalar(node: Node): boolean {
  return node.op === 'value' && node.args !== null
}
