import fs from 'node:fs'
import path from 'node:path'
import { hashOf } from '../../domain/hash.ts'
import { isObject, type JsonObject } from '../../domain/json.ts'
import { nearest } from '../../domain/nearest.ts'
import type { Issue } from '../../domain/problem.ts'
import type { Property } from '../../domain/property.ts'
import { code } from '../../domain/text.ts'
import { type Entry, entryAt } from '../../files/entry.ts'
import { suggestFile } from '../../files/text/unreadable.ts'
import { plainest } from '../../files/zod/plainest.ts'
import { keysOf, layersOf } from '../../files/zod/schemas-at.ts'
import { type Inspection, inspectOracle } from '../../oracles/inspect-oracle.ts'
import { oracleNamed } from '../../oracles/list.ts'
import { inspectChange } from '../../relations/inspect-change.ts'
import { changeSchema } from '../../relations/schema.ts'
import { type PropertyList, propertySchema } from '../schema/property-schema.ts'
import { digestsOf, type Loading, once } from './loading.ts'
import { readFields } from './read-fields.ts'

/** A property as one place in a file declares it. */
export interface Declared {
  id?: string
  slices?: string[]
  exceptSlices?: string[]
  entry: Entry
  /** Absent if it has a problem. It still counts as declared, so that the problem causes no others. */
  sound?: { property: Property; inspection: Inspection }
}

const COMMON_KEYS = Object.keys(propertySchema.shape)

export async function readProperty(entry: Entry, list: PropertyList, loading: Loading): Promise<Declared> {
  const { diagnostics, view } = loading
  if (!isObject(entry.value)) {
    const remedy = 'Write it like `{ id: polite, severity: distributional, oracle: contains, value: Thanks }`.'
    diagnostics.add(entry.placeOf([]), 'A property must be a mapping of keys.', remedy)
    return { entry }
  }
  const reportedBefore = diagnostics.reported
  const { common, options: plain } = splitKeys(entry.value)
  const searchesText = typeof common.oracle === 'string' && oracleNamed(common.oracle)?.searchesText
  const options = searchesText && isObject(entry.typed) ? splitKeys(entry.typed).options : plain
  const fields = readFields(propertySchema, { ...entry, value: common }, diagnostics)
  const { id, severity, oracle, enforce = true } = fields
  const declared = { id, slices: fields.slices, exceptSlices: fields.except_slices, entry }

  const change = fields.change && (common.change as JsonObject)
  const relation = list === 'relations' || common.change !== undefined
  const inspection =
    oracle === undefined
      ? undefined
      : await once(loading, ['oracle', oracle, options, relation], () =>
          inspectOracle(oracle, options, view, { relation }),
        )
  const changed: { issues: Issue[]; files: string[]; models?: string[] } = change
    ? inspectChange(change, view)
    : { issues: [], files: [] }
  const calibration = fields.calibration && {
    ...fields.calibration,
    labels: path.resolve(view.dir, fields.calibration.labels.replaceAll('\\', '/')),
  }
  diagnostics.addIssues(entry, inspection?.issues ?? [])
  diagnostics.addIssues(entryAt(entry, 'change'), changed.issues)
  diagnostics.addIssues(entry, conflicts({ ...fields, enforce, calibration, scope: inspection?.scope }))
  if (list === 'relations' && common.change === undefined) {
    diagnostics.add(
      entry.placeOf([]),
      'A relation needs a `change`.',
      'Add one, or move this to `required_properties`.',
    )
  }
  if (diagnostics.reported > reportedBefore || !id || !severity || !oracle || !inspection) return declared

  const definition = oracleNamed(oracle)!
  const forbidden = list === 'forbidden_properties'
  const changeFiles = changed.files.length > 0 ? digestsOf(changed.files, loading) : undefined
  const property: Property = {
    id,
    severity,
    forbidden,
    enforce,
    oracle,
    options,
    scope: inspection.scope,
    turn: fields.turn,
    require: fields.require,
    change,
    calibration,
    files: [...inspection.files, ...changed.files, ...(calibration ? [calibration.labels] : [])],
    models: [...inspection.models, ...(changed.models ?? [])],
    graded: definition.grades,
    idle: definition.idle?.(options),
    hash: hashOf({
      identity: inspection.identity,
      forbidden,
      change: change && plainest(changeSchema, change),
      change_files: changeFiles,
    }),
    place: entry.placeOf([]),
  }
  return { ...declared, sound: { property, inspection } }
}

/** A misspelt common key goes with the common keys, where it is reported with the right suggestion. */
function splitKeys(written: JsonObject): { common: JsonObject; options: JsonObject } {
  const oracle = typeof written.oracle === 'string' ? oracleNamed(written.oracle) : undefined
  const optionKeys = oracle ? keysOf(layersOf(oracle.options)) : []
  const isCommon = (key: string): boolean => {
    if (COMMON_KEYS.includes(key)) return true
    return !optionKeys.includes(key) && COMMON_KEYS.includes(nearest(key, [...optionKeys, ...COMMON_KEYS]) ?? '')
  }
  const entries = Object.entries(written)
  return {
    common: Object.fromEntries(entries.filter(([key]) => isCommon(key))),
    options: Object.fromEntries(entries.filter(([key]) => !isCommon(key))),
  }
}

/** Keys that are sound by themselves, but not together. */
function conflicts(property: Partial<Property> & { slices?: string[] }): Issue[] {
  const { id, severity, oracle = '', scope, enforce, calibration } = property
  const issues: Issue[] = []
  const refuse = (at: string[], message: string, remedy: string): void =>
    void issues.push({ path: at, message, remedy })

  if (id === '*') refuse(['id'], 'The id `*` is reserved: it is the rate of all properties.', 'Choose another id.')
  if (property.slices?.length === 0) {
    refuse(['slices'], 'With no slices, the property applies to no case.', 'Name a slice, or remove `slices`.')
  }
  if (property.require && severity === 'blocking') {
    const remedy = 'Remove `require`, or make the property `distributional`.'
    refuse(['require'], 'A blocking property must hold in every run, so it takes no `require`.', remedy)
  }
  if (scope === 'case' && severity === 'distributional') {
    const reason = `${code(oracle)} looks at all runs of a case together, so it has no rate.`
    if (enforce) refuse(['severity'], reason, 'Make it `blocking`, or add `enforce: false`.')
    else if (property.require) refuse(['require'], reason, 'Remove `require`.')
  }
  if (calibration && !fs.existsSync(calibration.labels)) {
    const remedy = suggestFile(calibration.labels) ?? 'Give its path from the folder of the suite file.'
    refuse(['calibration', 'labels'], `The file ${code(path.basename(calibration.labels))} does not exist.`, remedy)
  }
  return issues
}
