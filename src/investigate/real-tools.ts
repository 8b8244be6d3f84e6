import type { Case } from '../domain/case.ts'
import { isObject } from '../domain/json.ts'
import { ownValue } from '../domain/own-value.ts'
import type { ToolCall } from '../domain/reply.ts'
import type { Run } from '../domain/run.ts'

export const OPT_IN = 'If the application has no tools, or it is safe to call them, pass `--allow-real-tools`.'

/** The tools that a run called, and that the world did not answer. A `model` target has no others. */
export function realToolsIn(run: Run, { tools, target }: Pick<Case, 'tools' | 'target'>): string[] {
  if (target.kind === 'model') return []
  function isReal({ name, error }: ToolCall): boolean {
    const tool = ownValue(tools, name)
    if (!tool) return !(isObject(error) && error.code === 'unknown_tool')
    return tool.fault === 'error' && tool.fault_at === undefined && error === undefined
  }
  const calls = [run, ...(run.retries ?? [])].flatMap(({ tool_calls = [] }) => tool_calls)
  return [...new Set(calls.filter(isReal).map(({ name }) => name))]
}

/** The case with simulated tools that always fail. A call that succeeds then has gone to a real tool of that name. */
export function withFailingTools(testCase: Case): Case {
  const tools = Object.entries(testCase.tools).map(([name, tool]) => [
    name,
    { ...tool, fault: 'error', fault_at: undefined },
  ])
  return { ...testCase, tools: Object.fromEntries(tools) as Case['tools'], properties: [] }
}
