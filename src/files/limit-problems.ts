import { LIMITS } from '../domain/limits.ts'
import type { Place, Problem } from '../domain/problem.ts'
import { formatCount } from '../domain/text.ts'

export function tooDeep(place: Place): Problem {
  return {
    place,
    message: `The nesting is deeper than the limit of ${LIMITS.depth} levels.`,
    remedy: 'Flatten the value, or give it as text.',
  }
}

export function tooLarge(place: Place, what: string): Problem {
  return {
    place,
    message: `The ${what} is larger than the limit of ${LIMITS.fileBytes / 2 ** 20} MiB.`,
    remedy: what === 'file' ? 'Split it into several files.' : 'Write one JSON object on each line.',
  }
}

export function tooManyCases(place: Place): Problem {
  return {
    place,
    message: `The suite has more than the limit of ${formatCount(LIMITS.cases)} cases.`,
    remedy: 'Split it into several suites.',
  }
}
