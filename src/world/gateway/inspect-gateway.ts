import { messageOf, type Issue } from '../../domain/problem.ts'
import { code } from '../../domain/text.ts'
import type { GatewaySpec, ScriptStep } from '../../domain/world.ts'

export function inspectGateway({ script = [], replay }: GatewaySpec): Issue[] {
  return [
    ...script.flatMap((step, index) => (typeof step === 'string' ? [] : stepIssues(step, ['script', index]))),
    ...(replay?.ignore_patterns ?? []).flatMap((source, index) =>
      patternIssues(source, ['replay', 'ignore_patterns', index]),
    ),
  ]
}

function stepIssues(step: ScriptStep, path: Issue['path']): Issue[] {
  const replies = step.text !== undefined || step.tool_calls !== undefined
  if (step.error && (replies || step.truncated)) {
    return [{ path, message: 'This step has both an error and a reply.', remedy: 'Make them two steps.' }]
  }
  if (step.error || replies) return []
  return [{ path, message: 'This step says nothing.', remedy: 'Give it `text`, `tool_calls` or `error`.' }]
}

function patternIssues(source: string, path: Issue['path']): Issue[] {
  try {
    RegExp(source)
    return []
  } catch (error) {
    const message = `The pattern is not valid: ${code(messageOf(error))}`
    return [{ path, message, remedy: 'Write a JavaScript regular expression, without the slashes.' }]
  }
}
