import type { Case } from '../domain/case.ts'
import { isObject } from '../domain/json.ts'
import type { Run } from '../domain/run.ts'

export const OPT_IN = 'If the application has no tools, or it is safe to call them, pass `--allow-real-tools`.'

/** The tools that a run called, and that the world did not answer. A `model` target has no others. */
export function realToolsIn(run: Run, { tools, target }: Pick<Case, 'tools' | 'target'>): string[] {
  if (target.kind === 'model') return []
  const calls = [run, ...(run.retries ?? [])].flatMap(({ tool_calls = [] }) => tool_calls)
  const real = calls.filter(
    ({ name, error }) => !Object.hasOwn(tools, name) && !(isObject(error) && error.code === 'unknown_tool'),
  )
  return [...new Set(real.map(({ name }) => name))]
}
