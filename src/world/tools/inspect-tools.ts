import { canonicalJson, type Json } from '../../domain/json.ts'
import { nearest } from '../../domain/nearest.ts'
import { messageOf, type Issue } from '../../domain/problem.ts'
import { code } from '../../domain/text.ts'
import type { ToolSpec } from '../../domain/world.ts'
import { behavioursOf, hasExpressions, TOOL_SCOPE } from './behaviours.ts'

const COMMON_KEYWORDS = [
  'type',
  'properties',
  'required',
  'additionalProperties',
  'items',
  'enum',
  'pattern',
  'minimum',
  'maximum',
]

export async function inspectTools(tools: Record<string, ToolSpec>, dir: string): Promise<Issue[]> {
  const issues = stateIssues(tools)
  for (const [name, tool] of Object.entries(tools)) {
    const found = [
      ...shapeIssues(tool),
      ...preconditionIssues(tool, Object.keys(tools)),
      ...(await schemaIssues(tool, dir)),
      ...(hasExpressions(tool) ? await expressionIssuesOf(tool) : []),
    ]
    issues.push(...found.map((issue) => ({ ...issue, path: [name, ...issue.path] })))
  }
  return issues
}

function shapeIssues(tool: ToolSpec): Issue[] {
  const issues: Issue[] = []
  for (const { path, behaviour } of behavioursOf(tool)) {
    if (behaviour.result === undefined || behaviour.result_template === undefined) continue
    const message = 'There is both a `result` and a `result_template`.'
    issues.push({ path: [...path, 'result_template'], message, remedy: 'Keep one of them.' })
  }
  for (const [index, rule] of (tool.when ?? []).entries()) {
    if (rule.args !== undefined || rule.if !== undefined) continue
    const remedy = "Give it `args` or `if`. The tool's own `result` answers the calls that no rule applies to."
    issues.push({ path: ['when', index], message: 'This rule does not say when it applies.', remedy })
  }
  return issues
}

function preconditionIssues(tool: ToolSpec, names: string[]): Issue[] {
  return (tool.requires ?? []).flatMap(({ after, expr }, index): Issue[] => {
    const path = ['requires', index]
    if (after === undefined && expr === undefined) {
      return [{ path, message: 'This precondition requires nothing.', remedy: 'Give it `after` or `expr`.' }]
    }
    if (after === undefined || names.includes(after)) return []
    const guess = nearest(after, names)
    const remedy = guess ? `Did you mean ${code(guess)}?` : 'Name one of the simulated tools.'
    return [{ path: [...path, 'after'], message: `There is no simulated tool ${code(after)}.`, remedy }]
  })
}

function stateIssues(tools: Record<string, ToolSpec>): Issue[] {
  const first = new Map<string, { tool: string; value: Json }>()
  const issues: Issue[] = []
  for (const [tool, { state = {} }] of Object.entries(tools)) {
    for (const [key, value] of Object.entries(state)) {
      const earlier = first.get(key)
      if (!earlier) first.set(key, { tool, value })
      else if (canonicalJson(earlier.value) !== canonicalJson(value)) {
        issues.push({
          path: [tool, 'state', key],
          message: `The tool ${code(earlier.tool)} gives the state's ${code(key)} another first value.`,
          remedy: 'The tools share one state: give each key its first value in one tool.',
        })
      }
    }
  }
  return issues
}

async function schemaIssues({ parameters }: ToolSpec, dir: string): Promise<Issue[]> {
  if (!parameters) return []
  const { compileSchema } = await import('../../oracles/values/json-schema-validator.ts')
  const path = ['parameters']
  const unknown = new Set<string>()
  try {
    await compileSchema(parameters, { dir, onUnknownKeyword: (keyword) => unknown.add(keyword) })
  } catch (error) {
    const message = `The parameters are not a valid JSON Schema: ${code(messageOf(error))}`
    return [{ path, message, remedy: 'Write a schema such as: { type: object, required: [id] }' }]
  }
  // Schemas that a framework wrote have keywords of their own, so only a near miss is a mistake.
  return [...unknown].flatMap((keyword) => {
    const guess = nearest(keyword, COMMON_KEYWORDS)
    const message = `JSON Schema has no keyword ${code(keyword)}, so it would check nothing.`
    return guess ? [{ path, message, remedy: `Did you mean ${code(guess)}?` }] : []
  })
}

async function expressionIssuesOf(tool: ToolSpec): Promise<Issue[]> {
  const { expressionIssues } = await import('../../expressions/expression.ts')
  const { templateIssues } = await import('../../expressions/template.ts')
  const inExpression = (source: string | undefined, path: Issue['path']): Issue[] =>
    source === undefined ? [] : expressionIssues(source, TOOL_SCOPE, path)
  return [
    ...(tool.when ?? []).flatMap((rule, index) => inExpression(rule.if, ['when', index, 'if'])),
    ...(tool.requires ?? []).flatMap(({ expr }, index) => inExpression(expr, ['requires', index, 'expr'])),
    ...behavioursOf(tool).flatMap(({ path, behaviour: { set = null, result_template = null } }) =>
      templateIssues({ set, result_template }, TOOL_SCOPE).map((issue) => ({
        ...issue,
        path: [...path, ...issue.path],
      })),
    ),
  ]
}
