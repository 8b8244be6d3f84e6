import { hostFor, type Host } from '../../domain/host.ts'
import { isObject } from '../../domain/json.ts'
import { type Problem, UsageError } from '../../domain/problem.ts'
import type { Suite } from '../../domain/suite.ts'
import { code } from '../../domain/text.ts'
import { usualKeyVariable } from '../../models/endpoint.ts'
import { fillVariables } from './fill-variables.ts'

/** The variables that these entries of `models` need, and that are unset. The target's do not matter here. */
export function unsetModelVariables(suite: Suite, names: string[], host: Host): Problem[] {
  const { env } = hostFor(suite, host)
  const written = isObject(suite.written?.models) ? suite.written.models : {}
  return names.flatMap((name) => {
    const usual = usualKeyVariable(suite.models[name]!, env)
    const unset = fillVariables(written[name] ?? null, env).slots.flatMap((slot) => slot.unset)
    return [...new Set([...unset, ...(usual && !env[usual] ? [usual] : [])])].map((variable) => ({
      place: { file: suite.file },
      message: `The variable ${code(variable)} is not set, or is empty, and the model ${code(name)} needs it.`,
      remedy: `Export it, or add it to the step's env: ${variable}: \${{ secrets.${variable} }}`,
    }))
  })
}

export function requireModelVariables(suite: Suite, names: string[], host: Host): void {
  const problems = unsetModelVariables(suite, names, host)
  if (problems.length > 0) throw new UsageError(problems)
}
