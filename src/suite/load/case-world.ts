import type { Case } from '../../domain/case.ts'
import type { Json, JsonObject } from '../../domain/json.ts'
import type { Environment } from '../../domain/request.ts'
import type { ToolSpec } from '../../domain/world.ts'
import { type KeyPath, valueAt } from '../../files/entry.ts'
import { plainest } from '../../files/zod/plainest.ts'
import { inspectWorld, toolIdentity } from '../../world/inspect-world.ts'
import { toolsSchema } from '../../world/schema.ts'
import { isAboutUnset, type UnsetVariable } from '../variables/read-filled.ts'
import { type Loading, once } from './loading.ts'
import type { Level } from './read-level.ts'

export interface CaseWorld extends Pick<Case, 'environment' | 'tools' | 'gateway'> {
  files: string[]
  /** What the tools answer, if there are any. */
  toolIdentity?: Json
  /** The paths start with `environment` or `gateway`. */
  unset: UnsetVariable[]
}

const ANSWER_KEYS = ['result', 'result_template', 'when', 'sequence']
const FAULT_KEYS = ['fault', 'fault_at']

/** A case's environment, tools and gateway, over the suite's. The cases that give none of their own share one. */
export function caseWorld(suite: Level, own: Level, loading: Loading): Promise<CaseWorld> {
  if (own.environment ?? own.gateway ?? own.tools) return merged(suite, own, loading)
  return once(loading, 'world', () => merged(suite, own, loading))
}

async function merged(suite: Level, own: Level, loading: Loading): Promise<CaseWorld> {
  const setting = {
    environment: mergeEnvironments(suite.environment?.value, own.environment?.value),
    tools: mergeTools(suite.tools ?? {}, own.tools),
    gateway: mergeGateways(suite, own),
  }
  const ownWrites = (path: KeyPath): boolean => valueAt(own.entry.value, path) !== undefined
  const unset = [...unsetIn(suite).filter(({ path }) => !ownWrites(path)), ...unsetIn(own)]
  const { issues, files } = await inspectWorld(setting, loading.view.dir)

  const isIncomplete = [suite.environment, own.environment, suite.gateway, own.gateway].some(
    (filled) => filled && filled.value === undefined,
  )
  for (const issue of issues) {
    if (isAboutUnset(issue, unset) || (isIncomplete && issue.path[0] !== 'tools')) continue
    const isSuites = writtenDepth(suite, issue.path) > writtenDepth(own, issue.path)
    loading.diagnostics.addIssues(isSuites ? suite.entry : own.entry, [issue])
  }
  const hasTools = Object.keys(setting.tools).length > 0
  return {
    ...setting,
    files,
    unset,
    toolIdentity: hasTools ? answersOf(setting.tools) : undefined,
  }
}

/** A tool that is only declared is part of the application, so adding one keeps the comparison. */
function answersOf(tools: Record<string, ToolSpec>): Json | undefined {
  const identities = Object.entries(plainest(toolsSchema, toolIdentity(tools)) as Record<string, JsonObject>)
  const answering = identities.filter(([, identity]) => Object.keys(identity).length > 0)
  return answering.length > 0 ? Object.fromEntries(answering) : undefined
}

function unsetIn(level: Level): UnsetVariable[] {
  return (['environment', 'gateway'] as const).flatMap((key) =>
    (level[key]?.unset ?? []).map((variable) => ({ ...variable, path: [key, ...variable.path] })),
  )
}

/** How many keys of the path the level's file has. */
function writtenDepth({ entry }: Level, path: KeyPath): number {
  return path.findLastIndex((_, at) => valueAt(entry.value, path.slice(0, at + 1)) !== undefined) + 1
}

function mergeEnvironments(suite: Environment = {}, own: Environment = {}): Environment {
  const environment = { ...suite, ...own }
  if (suite.parameters && own.parameters) environment.parameters = { ...suite.parameters, ...own.parameters }
  if (suite.vars && own.vars) environment.vars = { ...suite.vars, ...own.vars }
  return environment
}

/** A case that adds a fault keeps the rest of the suite's tool. One that gives an answer replaces the suite's answers. */
function mergeTools(suite: Record<string, ToolSpec>, own?: Record<string, ToolSpec>): Record<string, ToolSpec> {
  if (!own) return suite
  const tools = new Map(Object.entries(suite))
  for (const [name, tool] of Object.entries(own)) {
    const replaced = ANSWER_KEYS.some((key) => key in tool) ? [...ANSWER_KEYS, ...FAULT_KEYS] : []
    const kept = Object.entries(tools.get(name) ?? {}).filter(([key]) => !replaced.includes(key))
    tools.set(name, { ...Object.fromEntries(kept), ...tool })
  }
  return Object.fromEntries(tools)
}

function mergeGateways(suite: Level, own: Level): Case['gateway'] {
  const [base, mine] = [suite.gateway?.value || undefined, own.gateway?.value]
  if (mine === false) return undefined
  return mine ? { ...base, ...mine } : base
}
