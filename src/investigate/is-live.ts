import type { Case } from '../domain/case.ts'

/** Whether the case's model and tools answer anew, and not from a recording. */
export function isLive({ environment }: Case): boolean {
  return (environment.mode ?? 'live') === 'live'
}
