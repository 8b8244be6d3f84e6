import type * as z from 'zod'
import { ALL, type Case, type SamplingPolicy } from '../../domain/case.ts'
import { isObject, type Json, type JsonObject } from '../../domain/json.ts'
import type { Property } from '../../domain/property.ts'
import type { Document } from '../../domain/request.ts'
import { type Entry, valueAt } from '../../files/entry.ts'
import { inspectInput } from '../../targets/inspect-target.ts'
import { caseSchema } from '../schema/case-schema.ts'
import { PROPERTY_LISTS } from '../schema/property-schema.ts'
import { DEFAULT_SAMPLING, unfilledShape } from '../schema/shared-shape.ts'
import { missingVariables } from '../variables/missing-variables.ts'
import { caseHash } from './case-hash.ts'
import { applicable, bindProperties } from './case-properties.ts'
import { caseWorld } from './case-world.ts'
import type { Loading } from './loading.ts'
import type { Defaults } from './read-defaults.ts'
import { readFields } from './read-fields.ts'
import { type Level, readLevel } from './read-level.ts'
import type { Declared } from './read-property.ts'

/** What is known of a case even if it has problems, so that naming it elsewhere is not a second problem. */
export interface ReadCase {
  id?: string
  slices: string[]
  /** The properties that apply to it, and those that it declares itself. */
  properties: Declared[]
  own: Declared[]
  entry: Entry
  /** Trustworthy only if loading finds no problem. */
  case?: Case
}

const unfilledCaseSchema = caseSchema.extend(unfilledShape)
type Fields = Partial<z.output<typeof unfilledCaseSchema>>

export async function readCase(written: Entry<JsonObject>, defaults: Defaults): Promise<ReadCase> {
  const typed = isObject(written.typed) ? written.typed : undefined
  const entry = typed ? { ...written, value: { ...written.value, ...messagesOf(written.value, typed) } } : written
  const { level: suite, loading } = defaults
  const reportedBefore = loading.diagnostics.reported
  const fields = readFields(schemaFor(entry.value, loading), entry, loading.diagnostics)
  // A misspelt key explains what would otherwise look missing.
  const keysAreSound = loading.diagnostics.reported === reportedBefore
  const own = await readLevel(entry, fields, loading)
  const slices = distinct(fields.slices ?? [])
  const declared = applicable(suite.properties, own.properties, slices)
  if (keysAreSound) checkComplete(fields, own, declared, defaults)

  const world = await caseWorld(suite, own, loading)
  const { id, input, turns, expected } = fields
  const inputs = input === undefined ? { issues: [], files: [] } : inspectInput(input, loading.view.dir)
  loading.diagnostics.addIssues({ placeOf: (path) => entry.placeOf(['input', ...path]) }, inputs.issues)
  const read: ReadCase = { id, slices, properties: declared, own: own.properties, entry, case: undefined }
  if (id === undefined || !keysAreSound) return read

  const { environment, tools, gateway } = world
  const bound = bindProperties(declared, { id, input, expected, environment, turns }, entry, loading)
  const target = own.target ?? suite.target
  if (!target?.value) return read

  const properties = declared.filter(({ sound }) => sound).map(({ sound }) => sound!.property)
  const context = fields.context?.map(documentOf)
  read.case = {
    id,
    intent: fields.intent,
    slices,
    paths: fields.paths ?? [],
    input,
    turns,
    expected,
    context,
    environment,
    allowed_variation: fields.allowed_variation ?? [],
    tools,
    gateway,
    target: target.value,
    properties,
    sampling_policy: samplingOf(suite, own, properties),
    tier: fields.tier ?? 'pr',
    on_regression: fields.on_regression,
    metadata: fields.metadata,
    place: entry.placeOf([]),
    ...(entry.columnPlace && { is_row: true }),
    ...(typed && { typed: { input: typed.input, expected: typed.expected } }),
    written: entry.value,
    files: distinct(target.files.concat(inputs.files, world.files, own.hookFiles, bound.files)),
    missing_variables: missingVariables({ target, world, properties }, defaults.unsetOfModels),
    hash: caseHash({ id, input, turns, context, inputFiles: inputs.files, world }, loading),
    property_hashes: bound.hashes,
    setup: own.hooks.setup,
    teardown: own.hooks.teardown,
  }
  return read
}

/** A message reaches the target as it was typed. A plain decimal among other fields, such as a price, stays a number. */
function messagesOf(value: JsonObject, typed: JsonObject): JsonObject {
  const kept = (one: Json, text: Json | undefined, isMessage: boolean): Json => {
    if (Array.isArray(one)) return one.map((item, at) => kept(item, valueAt(text, [at]), isMessage))
    if (isObject(one))
      return Object.fromEntries(
        Object.entries(one).map(([key, item]) => [key, kept(item, valueAt(text, [key]), false)]),
      )
    return typeof text === 'string' && (isMessage || /^0[xo]|^\d+e\d{2,}$/i.test(text)) ? text : one
  }
  const keys = ['input', 'turns'].filter((key) => value[key] !== undefined)
  return Object.fromEntries(
    keys.map((key) => [key, kept(value[key]!, typed[key], key === 'turns' || !Array.isArray(value[key]))]),
  )
}

/** zod spends most of its time on the keys that a case lacks, and the cases of a large suite have few sets of keys. */
function schemaFor(written: JsonObject, { done }: Loading): typeof unfilledCaseSchema {
  const keys = Object.keys(written)
  const name = `keys ${keys.join()}`
  if (!done.has(name)) {
    const areKnown = keys.every((key) => Object.hasOwn(unfilledCaseSchema.shape, key))
    const mask = Object.fromEntries(['id', ...keys].map((key) => [key, true as const]))
    done.set(name, areKnown ? unfilledCaseSchema.pick(mask as { id: true }) : unfilledCaseSchema)
  }
  return done.get(name) as typeof unfilledCaseSchema
}

function checkComplete(fields: Fields, own: Level, declared: Declared[], defaults: Defaults): void {
  const { level: suite, loading, keysAreSound } = defaults
  const refuse = (path: string[], message: string, remedy: string): void =>
    loading.diagnostics.add(own.entry.placeOf(path), message, remedy)

  if (fields.input === undefined && !fields.turns) {
    refuse([], 'The case has no `input`.', 'Give it `input`, or `turns` for a conversation.')
  }
  if (fields.slices?.includes(ALL)) {
    refuse(
      ['slices'],
      'The slice `all` is reserved, as the name for every case together.',
      'Remove it: every case is in it.',
    )
  }
  if (!keysAreSound) return
  if (declared.length === 0) {
    const lists = PROPERTY_LISTS.slice(0, 2).join('` or `')
    const remedy =
      suite.properties.length > 0
        ? "Put it in a slice that one of the suite's properties is for, or give it its own."
        : `Add \`${lists}\` to the case or to the suite.`
    refuse([], 'No property applies to this case, so it could never fail.', remedy)
  }
  if (!own.target && !suite.target) {
    const remedy = 'Say what answers the cases, such as `target: { module: ./agent.ts }`.'
    loading.diagnostics.add(suite.entry.placeOf([]), '`target` is missing.', remedy)
  }
}

function documentOf(written: NonNullable<Fields['context']>[number], index: number): Document {
  const position = String(index + 1)
  if (typeof written === 'string') return { id: position, text: written }
  return { ...(written as JsonObject), id: written.id ?? position, text: written.text }
}

function samplingOf(suite: Level, own: Level, properties: Property[]): SamplingPolicy {
  const given = (key: keyof SamplingPolicy): number =>
    own.sampling?.[key] ?? suite.sampling?.[key] ?? DEFAULT_SAMPLING[key]
  const runs = properties.reduce((most, { require }) => Math.max(most, require?.runs ?? 0), given('runs'))
  return { runs, max_runs: Math.max(runs, given('max_runs')), baseline_runs: Math.max(runs, given('baseline_runs')) }
}

function distinct(items: string[]): string[] {
  return items.length > 1 ? [...new Set(items)] : items
}
