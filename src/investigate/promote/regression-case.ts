import { isObject, type JsonObject } from '../../domain/json.ts'
import { ownValue } from '../../domain/own-value.ts'
import type { ToolCall } from '../../domain/reply.ts'
import type { Suite } from '../../domain/suite.ts'
import { code } from '../../domain/text.ts'
import { draftOf } from '../case-file.ts'
import { isLive } from '../is-live.ts'
import { realToolsIn } from '../real-tools.ts'
import { textsIn } from '../texts.ts'
import { withOwnCopy } from '../written-properties.ts'
import type { FailureClass } from './classify.ts'
import { freezeTools } from './freeze-tools.ts'
import type { Offender } from './screen-traces.ts'

/** The trace's request, with its documents and tools frozen, held to the properties that it violated. */
export function regressionCase(offender: Offender, failureClass: FailureClass, suite: Suite): JsonObject {
  const { case: testCase, trace, violations } = offender
  const ids = violations.map(({ property }) => property.id)
  const { tier: _, ...draft } = draftOf(testCase, suite, ids)
  const written: JsonObject = {
    ...ids.reduce((sofar, id) => withOwnCopy(sofar, suite, id, enforced(offender, id)), draft),
    intent:
      ids.length === 0
        ? 'A request that was picked from a trace.'
        : `${ids.map(code).join(' and ')} ${ids.length > 1 ? 'hold' : 'holds'} for a request that once violated it.`,
    on_regression: 'block',
    allowed_variation: draft.allowed_variation ?? ['wording', 'length'],
  }
  if (trace.run.context && failureClass !== 'retrieval') written.context = trace.run.context

  const calls = callsToFreeze(offender).filter((call) => failureClass !== 'retrieval' || !retrieves(call, offender))
  const ownTools = isObject(draft.tools) ? draft.tools : {}
  const frozen = Object.entries(freezeTools(calls)).map(([name, tool]) => [
    name,
    { ...contractOf(ownTools, name), ...tool },
  ])
  if (frozen.length > 0) written.tools = { ...ownTools, ...Object.fromEntries(frozen) }
  // A recording goes by the case's id, and what is frozen here takes its place.
  if (!isLive(testCase)) {
    written.environment = { ...(isObject(draft.environment) ? draft.environment : {}), mode: 'live' }
  }
  return written
}

function enforced({ violations }: Offender, id: string): JsonObject {
  return violations.some(({ property }) => property.id === id && !property.enforce) ? { enforce: true } : {}
}

/** What the model is told of a tool, without what the tool answers. */
function contractOf(tools: JsonObject, name: string): JsonObject {
  const tool = ownValue(tools, name)
  return Object.fromEntries(
    Object.entries(isObject(tool) ? tool : {}).filter(([key]) => key === 'description' || key === 'parameters'),
  )
}

/** In a run of the suite, the simulated tools hold still already. */
function callsToFreeze({ origin, trace: { run } }: Offender): ToolCall[] {
  const calls = run.tool_calls ?? []
  if (!origin) return calls
  const real = realToolsIn(run, origin)
  return calls.filter(({ name }) => real.includes(name))
}

function retrieves({ name, result }: ToolCall, { trace }: Offender): boolean {
  const texts = new Set(trace.run.context?.map(({ text }) => text))
  return /search|retriev/i.test(name) || textsIn(result).some(({ text }) => texts.has(text))
}
