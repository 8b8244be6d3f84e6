import type { Case } from '../domain/case.ts'
import { groupBy } from '../domain/group-by.ts'
import type { Host } from '../domain/host.ts'
import { canonicalJson } from '../domain/json.ts'
import { oncePer } from '../domain/lazy.ts'
import { UsageError } from '../domain/problem.ts'
import type { Suite } from '../domain/suite.ts'
import type { TargetSpec } from '../domain/target.ts'
import type { ToolSpec } from '../domain/world.ts'
import { proxyFetch } from '../models/proxy-fetch.ts'
import type { Redactor } from '../redaction/redactor.ts'
import { AttemptWorld } from './attempt-world.ts'
import { Notices } from './notices.ts'
import { Recordings } from './replay/recordings.ts'
import { usesGateway, usesRecording, type SharedWorld } from './stage.ts'
import type { Stations } from './station/stations.ts'
import { prepareTool, type PreparedTool } from './tools/prepare-tool.ts'
import type { Worlds } from './world-types.ts'

/** Throws a `UsageError` for a recording that cannot be replayed, or made. */
export async function openWorlds(
  suite: Suite,
  cases: Case[],
  host: Host,
  { redactor, record = false }: { redactor: Redactor; record?: boolean },
): Promise<Worlds> {
  const notices = new Notices()
  const recordings = new Recordings(suite, { host, redactor, notices })
  const running = cases.filter(({ target }) => target.kind !== 'recorded')
  const recorded = running.filter((testCase) => usesRecording(testCase, record))
  if (record && cases.length > 0 && recorded.length === 0) {
    throw new UsageError({
      place: { file: suite.file },
      message: 'There is nothing to record: no selected case that runs a target names a recording.',
      remedy: 'Name a file in `environment.recording`, on the suite or on a case.',
    })
  }
  recordings.verify(recorded, record)

  const job: SharedWorld = {
    suite,
    host,
    redactor: redactor.steady,
    notices,
    recordings,
    record,
    send: proxyFetch(host),
    prepared: preparer(suite.dir),
  }
  const needsStation = (testCase: Case): boolean =>
    Object.keys(testCase.tools).length > 0 || usesGateway(testCase, record)
  const served = casesByTarget(running, needsStation)
  const lateCalls = new Map<string, Set<string>>()
  let stations: Promise<Stations> | undefined

  function calledLate(caseId: string, tool: string): void {
    lateCalls.set(caseId, (lateCalls.get(caseId) ?? new Set<string>()).add(tool))
  }

  return {
    lateCalls,
    calledLate,
    begin: (attempt) => new AttemptWorld(job, attempt),
    async station(testCase) {
      const sharing = served(testCase.target) ?? (needsStation(testCase) ? [testCase] : undefined)
      if (!sharing) return undefined
      stations ??= import('./station/stations.ts').then(({ openStations }) => openStations(job, calledLate))
      return (await stations).open(sharing)
    },
    warnings: () => notices.list(),
    async close() {
      await (await stations)?.close()
      if (!host.signal.aborted) recordings.save()
    },
  }
}

/** Cases whose targets are equal may share a process. A group is kept, whole, if any of its cases is `wanted`. */
function casesByTarget(cases: Case[], wanted: (testCase: Case) => boolean): (target: TargetSpec) => Case[] | undefined {
  const keyOf = oncePer((target: TargetSpec) => canonicalJson(target))
  const groups = groupBy(cases, ({ target }) => keyOf(target))
  for (const [key, group] of groups) if (!group.some(wanted)) groups.delete(key)
  return (target) => groups.get(keyOf(target))
}

function preparer(dir: string): SharedWorld['prepared'] {
  const prepare = oncePer((tool: ToolSpec) => prepareTool(tool, dir))
  return oncePer(async (tools: Record<string, ToolSpec>) => {
    const prepared = new Map<string, PreparedTool>()
    for (const [name, tool] of Object.entries(tools)) prepared.set(name, await prepare(tool))
    return prepared
  })
}

/** Computes a value once for each object. */
