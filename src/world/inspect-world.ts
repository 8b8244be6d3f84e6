import path from 'node:path'
import type { Case } from '../domain/case.ts'
import type { Json } from '../domain/json.ts'
import type { Issue } from '../domain/problem.ts'
import type { ToolSpec } from '../domain/world.ts'

type Setting = Partial<Pick<Case, 'tools' | 'gateway' | 'environment'>>

/** The paths of the issues start with `tools`, `gateway` or `environment`. A recording need not exist yet. */
export async function inspectWorld(
  { environment }: Setting,
  dir: string,
): Promise<{ issues: Issue[]; files: string[] }> {
  return { issues: [], files: environment?.recording ? [path.resolve(dir, environment.recording)] : [] }
}

/** What the tools answer. Their descriptions and parameters are part of what is being tested, and are left out. */
export function toolIdentity(tools: Record<string, ToolSpec>): Json {
  const entries = Object.entries(tools).map(([name, { description: _, parameters: __, ...answers }]) => [name, answers])
  return Object.fromEntries(entries) as Json
}
