import type { JobOptions } from '../commands/job.ts'
import { localOptions } from '../commands/local-options.ts'
import type { Result } from '../domain/result.ts'
import type { Suite } from '../domain/suite.ts'
import type { Invocation } from './command.ts'
import type { JobFlags } from './job-flags.ts'

export function jobOptions(
  kind: Result['job'],
  suite: Suite,
  { flags, out, terminal }: Invocation<JobFlags>,
): Promise<JobOptions> {
  const request = { ...flags, out, cases: flags.case, slices: flags.slice, moveAnchor: flags.anchor }
  return localOptions(kind, suite, request, terminal.host.cwd)
}
