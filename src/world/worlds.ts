import type { Case } from '../domain/case.ts'
import type { Host } from '../domain/host.ts'
import type { Suite } from '../domain/suite.ts'
import type { Worlds } from './world-types.ts'

export type { RunWorld, Station, Worlds } from './world-types.ts'

export async function openWorlds(
  _suite: Suite,
  _cases: Case[],
  _host: Host,
  _options: { redactor: unknown; record?: boolean },
): Promise<Worlds> {
  return {
    begin: ({ case: testCase }) => ({
      clock: testCase.environment.clock,
      tool: async (name) => testCase.tools[name]?.result ?? null,
      request: (request) => request,
      complete: (reply) => reply,
      blame: (fault) => fault,
      end: () => {},
    }),
    station: async () => undefined,
    warnings: () => [],
    close: async () => {},
  }
}
