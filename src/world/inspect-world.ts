import path from 'node:path'
import type { Case } from '../domain/case.ts'
import type { Json } from '../domain/json.ts'
import type { Issue } from '../domain/problem.ts'
import { code } from '../domain/text.ts'
import type { ToolSpec } from '../domain/world.ts'
import { inspectGateway } from './gateway/inspect-gateway.ts'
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
