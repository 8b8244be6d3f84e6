import {
  constructFromEvents,
  CORE_SCHEMA,
  type Event,
  EVENT_ID,
  floatCoreTag,
  intCoreTag,
  mergeTag,
  NOT_RESOLVED,
  parseEvents,
  SCALAR_STYLE,
  type Schema,
  YAMLException,
} from 'js-yaml'
import { type Json, numberOf } from '../../domain/json.ts'
import { lazy } from '../../domain/lazy.ts'
import { LIMITS } from '../../domain/limits.ts'
import { UsageError } from '../../domain/problem.ts'
import type { Entry } from '../entry.ts'
import { outline } from '../outline.ts'
import { lineIndex, type PlaceAt } from '../text/line-index.ts'
import { checkExpansion } from './check-expansion.ts'
import { refuseCutMessages } from './cut-messages.ts'
import { documentRoots, yamlBranches } from './yaml-branches.ts'
import { hardSpaceAfterKey, yamlProblem } from './yaml-problem.ts'

/** A code with leading zeros, such as `007`, and a phone number. */
const NO_NUMBER = /^[-+]?0\d+$|^\+\d{7,}$/

/**
 * YAML 1.2 with merge keys, in which every value is a JSON value with all its digits. With `asTyped`, a number that
 * would be written back differently, such as `3.10`, stays text.
 */
function yamlSchema(asTyped = false): Schema {
  const numberTags = [intCoreTag, floatCoreTag].map((tag) => ({
    ...tag,
    resolve(source: string, isExplicit: boolean, tagName: string) {
      if (!isExplicit && NO_NUMBER.test(source)) return NOT_RESOLVED
      const value = tag.resolve(source, isExplicit, tagName)
      if (!Number.isFinite(value)) return NOT_RESOLVED
      const exact = /^-?\d+$/.test(source) ? numberOf(source) : value
      return asTyped && String(exact) !== source ? NOT_RESOLVED : (exact as number)
    },
  }))
  return CORE_SCHEMA.withTags(mergeTag, numberTags)
}

const schemas = lazy(() => ({ plain: yamlSchema(), asTyped: yamlSchema(true) }))
/** A number that would be written back in another way. */
const MAY_BE_RESPELT = /\.\d*0\b|\d[eE][-+]?\d|\b0[xo]|[\s[,](?:\+\d|-?\.\d)/

/** The documents of a YAML text. An empty one has the value `null`. */
export function parseYaml(file: string, text: string): Entry[] {
  if (text.length > LIMITS.yamlBytes) {
    const message = `The file is larger than ${LIMITS.yamlBytes / 2 ** 20} MiB, the limit for YAML.`
    throw new UsageError({ place: { file }, message, remedy: 'Split it, or save the cases as JSON Lines.' })
  }
  const placeAt = lineIndex(file, text)
  try {
    return documentsOf(text, placeAt)
  } catch (error) {
    if (error instanceof YAMLException) throw new UsageError(yamlProblem(error, text, placeAt))
    // The parser decodes the percent signs in a tag.
    if (error instanceof URIError) {
      const message = 'This is not valid YAML: a tag is malformed.'
      throw new UsageError({ place: { file }, message, remedy: 'Put a value that starts with `!` in quotes.' })
    }
    throw error
  }
}

function documentsOf(text: string, placeAt: PlaceAt): Entry[] {
  // The parser counts scalars and tentative keys as levels. It guards the stack, and the exact limit is checked next.
  const events = parseEvents(text, { maxDepth: LIMITS.depth + 5 })
  checkExpansion(text, events, placeAt)
  if (text.includes(':\u00a0')) refuseHardSpaces(text, events, placeAt)
  refuseCutMessages(text, events, placeAt)
  const construct = (schema: Schema): unknown[] =>
    constructFromEvents(events, { source: text, schema, maxTotalMergeKeys: -1 })
  const values = construct(schemas().plain)
  const typed = MAY_BE_RESPELT.test(text) ? construct(schemas().asTyped) : []
  const offsetOf = outline((node) => yamlBranches(text, events, node))
  return documentRoots(events).map((root, index) => ({
    value: (values[index] ?? null) as Json,
    typed: typed[index] as Json | undefined,
    placeOf: (path) => placeAt(offsetOf(root, path)),
  }))
}

function refuseHardSpaces(text: string, events: Event[], placeAt: PlaceAt): void {
  for (const event of events) {
    if (event.type !== EVENT_ID.SCALAR || event.style !== SCALAR_STYLE.PLAIN) continue
    // After a key on the same line, it can only be that key's text.
    const problem = hardSpaceAfterKey(text, event.valueStart, placeAt)
    if (problem && !/: +$/.test(text.slice(Math.max(0, event.valueStart - 80), event.valueStart)))
      throw new UsageError(problem)
  }
}
