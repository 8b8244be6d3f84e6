import path from 'node:path'
import type { Case } from '../domain/case.ts'
import type { Json } from '../domain/json.ts'
import { type Issue, messageOf } from '../domain/problem.ts'
import { code } from '../domain/text.ts'
import type { GatewaySpec, ScriptStep, ToolSpec } from '../domain/world.ts'
import { inspectTools } from './tools/inspect-tools.ts'

type Setting = Partial<Pick<Case, 'tools' | 'gateway' | 'environment'>>

/** The paths of the issues start with `tools`, `gateway` or `environment`. A recording need not exist yet. */
export async function inspectWorld(setting: Setting, dir: string): Promise<{ issues: Issue[]; files: string[] }> {
  const { tools = {}, gateway, environment = {} } = setting
  const issues = [
    ...under('tools', await inspectTools(tools, dir)),
    ...under('gateway', gateway ? inspectGateway(gateway) : []),
  ]
  const { mode = 'live', recording } = environment
  if (mode !== 'live' && !recording) {
    issues.push({
      path: ['environment', 'mode'],
      message: `The mode ${code(mode)} needs a recording, and none is named.`,
      remedy: 'Name a file in `environment.recording`, and make it with `passband run --record`.',
    })
  }
  return { issues, files: recording ? [path.resolve(dir, recording)] : [] }
}

function under(key: string, issues: Issue[]): Issue[] {
  return issues.map((issue) => ({ ...issue, path: [key, ...issue.path] }))
}

/** What the tools answer. Their descriptions and parameters are part of what is being tested, and are left out. */
export function toolIdentity(tools: Record<string, ToolSpec>): Json {
  const answers = (tool: ToolSpec): object =>
    Object.fromEntries(Object.entries(tool).filter(([key]) => key !== 'description' && key !== 'parameters'))
  return Object.fromEntries(Object.entries(tools).map(([name, tool]) => [name, answers(tool)])) as Json
}

function inspectGateway({ script = [], replay }: GatewaySpec): Issue[] {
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
