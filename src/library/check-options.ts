import { LIMITS } from '../domain/limits.ts'
import { type Problem, UsageError } from '../domain/problem.ts'
import { code, formatCount } from '../domain/text.ts'
import { unknownName } from '../files/unknown-name.ts'
import type { RunOptions } from './run-options.ts'

interface Kind {
  wanted: string
  fits(value: unknown): boolean
}

const PATH: Kind = { wanted: 'a path, as text', fits: (value) => typeof value === 'string' }
const TEXTS: Kind = {
  wanted: 'a list of texts',
  fits: (value) => Array.isArray(value) && value.every((item) => typeof item === 'string'),
}
const BOOLEAN: Kind = { wanted: '`true` or `false`', fits: (value) => typeof value === 'boolean' }
const FUNCTION: Kind = { wanted: 'a function', fits: (value) => typeof value === 'function' }

function whole(least: number, most: number): Kind {
  return {
    wanted: `a whole number from ${least} to ${formatCount(most)}`,
    fits: (value) => typeof value === 'number' && Number.isInteger(value) && value >= least && value <= most,
  }
}

/** JavaScript has no compiler to catch a misspelt `baseline`, without which nothing would be compared. */
export function checkOptions(options: RunOptions): void {
  const kinds = new Map<string, Kind>(
    Object.entries({
      config: PATH,
      out: PATH,
      baseline: PATH,
      cwd: PATH,
      cases: TEXTS,
      slices: TEXTS,
      changed: TEXTS,
      since: { ...PATH, wanted: 'a git ref, as text' },
      live: BOOLEAN,
      resume: BOOLEAN,
      seed: whole(0, Number.MAX_SAFE_INTEGER),
      runs: whole(1, LIMITS.runsPerCase),
      env: { wanted: 'an object', fits: (value) => typeof value === 'object' },
      signal: { wanted: 'an `AbortSignal`', fits: (value) => value instanceof AbortSignal },
      onLog: FUNCTION,
      onProgress: FUNCTION,
    } satisfies Record<keyof RunOptions, Kind>),
  )
  const problems = Object.entries(options).flatMap(([name, value]): Problem[] => {
    const kind = kinds.get(name)
    if (!kind) return [unknownName('option', name, kinds.keys())]
    if (value === undefined || kind.fits(value)) return []
    return [{ message: `The option ${code(name)} is ${code(String(value))}.`, remedy: `Give ${kind.wanted}.` }]
  })
  if (problems.length > 0) throw new UsageError(problems)
}
