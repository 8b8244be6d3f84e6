import * as z from 'zod'
import { asText } from '../../domain/json.ts'
import { code } from '../../domain/text.ts'
import { decidingValues } from '../../expressions/deciding-values.ts'
import { ExpressionError } from '../../expressions/expression-error.ts'
import { compileExpression } from '../../expressions/expression.ts'
import { settledValues } from '../../expressions/settled-values.ts'
import { type Node, nodesOf } from '../../expressions/syntax.ts'
import { defineOracle } from '../oracle.ts'
import { quote, shown } from '../quote.ts'

/** The texts that a `.name` is compared with. */
function namesCompared(node: Node): string[] {
  if (node.op !== '==' && node.op !== '!=' && node.op !== 'in') return []
  if (!node.args.some((side) => side.op === '.' && side.args[1] === 'name')) return []
  const parts = node.args.flatMap((side) => (side.op === 'list' ? side.args : [side]))
  return parts.flatMap((part) => (part.op === 'value' && typeof part.args === 'string' ? [part.args] : []))
}

export const expr = defineOracle({
  name: 'expr',
  summary: 'the expression is true',
  options: z.strictObject({ expr: z.string().min(1).describe('A condition in CEL.') }),
  seeks: 'anything',
  idle: ({ expr }) => (/^\s*true\s*$|\|\|\s*true\s*$/.test(asText(expr)) ? 'accepts_anything' : undefined),
  expressions: ['expr'],
  inspect({ expr: source }) {
    const { type } = compileExpression(source)
    if (type === 'bool' || type === 'dyn') return []
    const message = `The expression ${code(source)} gives a value of type ${code(type)}, not true or false.`
    return [{ path: ['expr'], message, remedy: 'Compare it with something, as in: size(tool_calls) > 0' }]
  },
  names({ expr: source }) {
    const { syntax, names } = compileExpression(source)
    return { tools: names.has('tool_calls') ? [...nodesOf(syntax)].flatMap(namesCompared) : [] }
  },
  final({ expr: source }) {
    const settled = settledValues(compileExpression(source).syntax)
    if (settled.length !== 1) return undefined
    return settled[0] ? 'match' : 'mismatch'
  },
  check(run, { expr: source }) {
    const expression = compileExpression(source)
    const scope = run.expected === undefined ? { ...run, expected: {} } : run
    const matches = expression.evaluate(scope)
    if (typeof matches !== 'boolean') {
      throw new ExpressionError(
        `${code(source)} is ${quote(matches)}, not true or false.`,
        'Compare it with something.',
      )
    }
    return {
      matches,
      explain() {
        const values = decidingValues(expression, scope, matches).slice(0, 6)
        const because = values.map(({ source: part, value }) => `${code(part)} is ${quote(value)}`).join(', ')
        return {
          evidence: `${code(source)} is ${matches}${because && `: ${because}`}.`,
          expected: matches ? `not (${source})` : source,
          observed: values.map(({ source: part, value }) => `${part} = ${shown(value)}`).join('; ') || String(matches),
        }
      },
    }
  },
})
