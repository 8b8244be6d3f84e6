import type { Case } from '../domain/case.ts'
import type { Reason } from '../domain/decision.ts'
import type { Notice } from '../domain/notice.ts'
import { clip, listNames } from '../domain/text.ts'
import type { LateCalls } from '../world/world-types.ts'
import type { Checker } from '../checking/checker.ts'

const REMEDY = 'Wait for all the work that a run starts before replying.'

export function lateCallWarnings(late: LateCalls): Notice[] {
  if (late.size === 0) return []
  const tools = new Set([...late.values()].flatMap((names) => [...names].map((name) => clip(name, 80))))
  const cases = listNames([...late.keys()].toSorted())
  const message = `In ${cases} the target called ${listNames([...tools].toSorted())} after it had replied. Such a call is in no trace.`
  return [{ kind: 'late_tool_call', message, remedy: REMEDY }]
}

/** An invariant that held on a trace with calls missing is not known to hold. */
export function lateCallReasons(late: LateCalls, cases: Case[], checker: Checker): Reason[] {
  const guarded = cases.filter((testCase) => late.has(testCase.id) && checker.invariantsOnCalls(testCase).length > 0)
  if (guarded.length === 0) return []
  const invariants = new Set(guarded.flatMap((testCase) => checker.invariantsOnCalls(testCase)))
  const where = listNames(guarded.map(({ id }) => id))
  const message = `A tool was called after the reply in ${where}, so ${listNames([...invariants])} did not see every call.`
  return [{ verdict: 'error', kind: 'late_tool_call', message, remedy: REMEDY }]
}
