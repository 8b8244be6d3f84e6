import type { Json } from '../../domain/json.ts'
import type { ToolSpec } from '../../domain/world.ts'
import { hasExpressions } from './behaviours.ts'

/** What a tool needs from the heavy libraries. */
export interface PreparedTool {
  /** How arguments break the tool's schema. */
  validate(args: Json): string[]
  /** An expression that reads a missing field is not true. */
  holds(expression: string, scope: object): boolean
  fill(template: Json, scope: object): Json
}

export async function prepareTool(tool: ToolSpec, dir: string): Promise<PreparedTool> {
  const prepared: PreparedTool = { validate: () => [], holds: () => false, fill: (template) => template }
  if (tool.parameters) {
    const { compileSchema } = await import('../../oracles/values/json-schema-validator.ts')
    prepared.validate = await compileSchema(tool.parameters, { dir })
  }
  if (hasExpressions(tool)) {
    const { compileExpression } = await import('../../expressions/expression.ts')
    const { fillTemplates } = await import('../../expressions/template.ts')
    prepared.fill = fillTemplates
    prepared.holds = (expression, scope) => {
      try {
        return compileExpression(expression).evaluate(scope) === true
      } catch {
        // The arguments are the model's, and may be of any type.
        return false
      }
    }
  }
  return prepared
}
