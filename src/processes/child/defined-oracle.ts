type Run = Record<string, unknown>

interface Definition {
  needs?: string[]
  /** A schema, such as zod's. */
  options?: { parse(options: unknown): unknown }
  check(run: Run, options: unknown): unknown
}

/** A user's oracle may be a definition instead of a function. This is the function that it stands for. */
export function definedOracle(exported: unknown): ((...args: unknown[]) => unknown) | undefined {
  const definition = exported as Definition | null | undefined
  if (typeof definition?.check !== 'function') return undefined
  return (run, options) => {
    const lacking = definition.needs?.find((name) => (run as Run)[name] === undefined)
    if (lacking) throw new Error(`The run has no ${lacking} to check.`)
    return definition.check(run as Run, definition.options ? definition.options.parse(options) : options)
  }
}
