import type { Issue } from '../../domain/problem.ts'
import type { ToolBehaviour, ToolSpec } from '../../domain/world.ts'

/** The names that a tool's expressions and templates may use. */
export const TOOL_SCOPE = ['args', 'state', 'tool_calls', 'input', 'now']

/** A tool's own behaviour, and those of its rules and steps, each with its path in the tool. */
export function behavioursOf(tool: ToolSpec): { path: Issue['path']; behaviour: ToolBehaviour }[] {
  return [
    { path: [], behaviour: tool },
    ...(tool.when ?? []).map((behaviour, index) => ({ path: ['when', index], behaviour })),
    ...(tool.sequence ?? []).map((behaviour, index) => ({ path: ['sequence', index], behaviour })),
  ]
}

/** Most tools have none, and then the expression library is never loaded. */
export function hasExpressions(tool: ToolSpec): boolean {
  return (
    behavioursOf(tool).some(
      ({ behaviour }) => behaviour.set !== undefined || behaviour.result_template !== undefined,
    ) ||
    (tool.when ?? []).some((rule) => rule.if !== undefined) ||
    (tool.requires ?? []).some((precondition) => precondition.expr !== undefined)
  )
}
