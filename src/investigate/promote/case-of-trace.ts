import type { Case } from '../../domain/case.ts'
import type { Host } from '../../domain/host.ts'
import { isObject, type Json, type JsonObject } from '../../domain/json.ts'
import { UsageError } from '../../domain/problem.ts'
import type { Suite } from '../../domain/suite.ts'
import { code } from '../../domain/text.ts'
import { deriveCase } from '../../suite/derive-case.ts'
import { withValueAt } from '../texts.ts'
import { wordingOf } from '../wording-of.ts'
import { withOwnCopy, withProperty } from '../written-properties.ts'
import type { Trace } from './read-traces.ts'

/** What says how a case is run, and nothing of its answer. */
const SETTING_KEYS = ['slices', 'target', 'environment', 'gateway', 'tools', 'setup', 'teardown']

export interface Setting {
  suite: Suite
  host: Host
  cases: Map<string, Case>
  /** The case whose target, slices and shape of input a production trace takes. */
  like?: Case
  slices?: string[]
  /** A property of the suite that is to be checked, whatever the slices. */
  propertyId?: string
  /** Whether a trace becomes a case though it violates nothing. */
  picks?: boolean
}

export interface TraceCase {
  case: Case
  /** The suite's case that this is a run of. A production trace has none. */
  origin?: Case
  /** The suite's properties that read a part of `input` or `expected` which the trace lacks. */
  unbound: string[]
}

/** The case that a trace is a run of, or `undefined` if it does not say what was asked. */
export async function caseOfTrace(trace: Trace, setting: Setting): Promise<TraceCase | undefined> {
  const known = setting.cases.get(trace.run.case_id)
  const asked = requestOf(trace, setting.like ?? known)
  const isRunOfIt = known && (trace.outcomes !== undefined || !asked)
  if (isRunOfIt) return { case: known, origin: known, unbound: [] }
  if (!asked) return undefined

  const { input: _, turns: __, ...ofKnown } = known?.written ?? {}
  const ofLike = Object.entries(setting.like?.written ?? {}).filter(([key]) => SETTING_KEYS.includes(key))
  let written: JsonObject = { ...ofKnown, ...Object.fromEntries(ofLike), id: trace.run.case_id, ...asked }
  if (setting.slices) written.slices = setting.slices
  if (setting.propertyId !== undefined) written = withOwnCopy(written, setting.suite, setting.propertyId)
  return bind(written, setting)
}

function requestOf({ input, said, metadata }: Trace, like: Case | undefined): JsonObject | undefined {
  const isText = input === undefined || typeof input === 'string'
  if (said.length > 1) {
    const beside = isText ? shaped(said[0]!, metadata, like) : input
    return typeof beside === 'string' ? { turns: said } : { input: beside, turns: said }
  }
  const asked = input ?? said[0]
  if (asked === undefined) return undefined
  return { input: typeof asked === 'string' ? shaped(asked, metadata, like) : asked }
}

/** The message in the shape of the model case's input. A field that the trace has beside it replaces that case's. */
function shaped(message: string, metadata: Json | undefined, like: Case | undefined): Json {
  if (!like || !isObject(like.input)) return message
  const { input } = like
  const known = Object.entries(isObject(metadata) ? metadata : {}).filter(([key]) => Object.hasOwn(input, key))
  const filled = { ...input, ...Object.fromEntries(known) }
  const path = like.turns ? undefined : wordingOf(like)?.path.slice(1)
  return path ? withValueAt(filled, path, message) : filled
}

async function bind(written: JsonObject, { suite, host }: Setting): Promise<TraceCase> {
  try {
    return { case: await deriveCase(suite, written, host), unbound: [] }
  } catch (error) {
    if (!(error instanceof UsageError)) throw error
    const isNamed = (id: string): boolean =>
      error.problems.some(({ message }) => message.includes(`property ${code(id)}`))
    const unbound = (suite.properties ?? []).map(({ id }) => id).filter(isNamed)
    if (unbound.length === 0) throw withRemedy(error)
    // A case cannot opt out of a property of the suite, but it can replace it.
    const idle = { severity: 'distributional', enforce: false, oracle: 'expr', expr: 'true' }
    const replaced = unbound.reduce((draft, id) => withProperty(draft, 'required_properties', { id, ...idle }), written)
    const derived = await deriveCase(suite, replaced, host).catch((again: unknown) => {
      throw again instanceof UsageError ? withRemedy(again) : again
    })
    return { case: derived, unbound }
  }
}

function withRemedy({ problems }: UsageError): UsageError {
  const remedy = 'Name a case to take the target and slices from with `--like`, or slices with `--slice`.'
  return new UsageError(
    problems.map((problem) => ({
      ...problem,
      message: `A trace does not make a case of this suite. ${problem.message}`,
      remedy,
    })),
  )
}
