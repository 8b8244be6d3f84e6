import { ALL } from '../../domain/case.ts'
import { isObject } from '../../domain/json.ts'
import { ownValue } from '../../domain/own-value.ts'
import type { Suite, Waiver } from '../../domain/suite.ts'
import { code } from '../../domain/text.ts'
import { type Entry, entryAt, itemsOf, valueAt } from '../../files/entry.ts'
import { unknownName } from '../../files/unknown-name.ts'
import { BUILT_IN_METRICS } from '../../oracles/claims/metrics.ts'
import { metricSpec } from '../../oracles/claims/schema.ts'
import type { Diagnostics } from './diagnostics.ts'
import type { ReadCase } from './read-case.ts'
import type { Defaults } from './read-defaults.ts'

/** Every slice, case and property that the suite names must exist. `cases` must be all of them. */
export function checkNames(cases: ReadCase[], { fields, level, loading: { diagnostics } }: Defaults): void {
  const declared = [...level.properties, ...cases.flatMap(({ own }) => own)]
  const slices = nameChecker('slice', [ALL, ...cases.flatMap((one) => one.slices)], diagnostics)
  const caseIds = nameChecker(
    'case',
    cases.flatMap(({ id }) => id ?? []),
    diagnostics,
  )
  const propertyIds = nameChecker(
    'property',
    declared.flatMap(({ id }) => id ?? []),
    diagnostics,
  )
  const { entry: suite } = level

  for (const { entry } of declared) {
    slices(entryAt(entry, 'slices'))
    slices(entryAt(entry, 'except_slices'))
  }
  warnOfUnapplied(cases, diagnostics)
  slices(entryAt(suite, 'always'))
  const floors = valueAt(suite.value, ['gate', 'floors'])
  for (const slice of Object.keys(isObject(floors) ? floors : {})) {
    slices({ value: slice, placeOf: () => suite.placeOf(['gate', 'floors', slice]) })
  }
  checkGatedMetrics(suite, fields.metrics ?? {}, diagnostics)
  for (const [index, rule] of itemsOf(entryAt(suite, 'select')).entries()) {
    slices(entryAt(rule, 'slices'))
    caseIds(entryAt(rule, 'cases'))
    const read = fields.select?.[index]
    if (read && read.slices.length + read.cases.length === 0) {
      diagnostics.add(
        rule.placeOf([]),
        'The rule selects nothing.',
        'Give it `slices` or `cases`, or put its paths in `ignore`.',
      )
    }
  }
  for (const [index, waiver] of itemsOf(entryAt(suite, 'waivers')).entries()) {
    const exist = [
      propertyIds(entryAt(waiver, 'property')),
      caseIds(entryAt(waiver, 'case_id')),
      slices(entryAt(waiver, 'slices')),
    ]
    const read = fields.waivers?.[index]
    if (!read || exist.includes(false)) continue
    if (!cases.some((one) => covers(read, one))) {
      const message = `The property ${code(read.property)} applies to no case that this waiver names.`
      diagnostics.add(waiver.placeOf([]), message, 'Correct `case_id` or `slices`, or remove the waiver.')
    }
  }
}

function checkGatedMetrics(suite: Entry, own: Suite['metrics'], diagnostics: Diagnostics): void {
  const gated = valueAt(suite.value, ['gate', 'metrics'])
  const exists = nameChecker('metric', [...BUILT_IN_METRICS, ...Object.keys(own)], diagnostics)
  for (const name of Object.keys(isObject(gated) ? gated : {})) {
    const place = suite.placeOf(['gate', 'metrics', name])
    if (!exists({ value: name, placeOf: () => place })) continue
    const { pattern, count } = metricSpec(ownValue(own, name) ?? 'output')
    if (name === 'route' || name === 'stopped_by' || (pattern !== undefined && !count)) {
      const remedy = 'Only a number can be gated. Give a pattern `count: true`, or check it with a property.'
      diagnostics.add(place, `The metric ${code(name)} is a category, not a number.`, remedy)
    }
  }
}

/** Cases may share a list of properties by an anchor, so one that `slices` keeps from a case can still serve another. */
function warnOfUnapplied(cases: ReadCase[], diagnostics: Diagnostics): void {
  const unapplied = new Set(
    cases
      .flatMap(({ own, properties }) => own.filter((one) => !properties.includes(one)))
      .flatMap(({ id }) => id ?? []),
  )
  if (unapplied.size === 0) return
  for (const { properties } of cases) for (const { id = '' } of properties) unapplied.delete(id)
  for (const id of unapplied) {
    const message = `The property ${code(id)} applies to no case, not even the one that declares it.`
    diagnostics.warn('unused_property', message, 'Check its `slices` and `except_slices`.')
  }
}

function covers(waiver: Omit<Waiver, 'place'>, { id, slices, properties }: ReadCase): boolean {
  if (waiver.case_id !== undefined && waiver.case_id !== id) return false
  if (waiver.slices && !waiver.slices.some((slice) => slice === ALL || slices.includes(slice))) return false
  return properties.some((property) => property.id === waiver.property)
}

/** Reports the unknown ones of a name or a list of names, and tells whether all exist. */
function nameChecker(kind: string, names: string[], diagnostics: Diagnostics): (entry: Entry) => boolean {
  const known = new Set(names)
  return (entry) => {
    const reportedBefore = diagnostics.reported
    for (const item of itemsOf(entry)) {
      if (typeof item.value === 'object' || known.has(String(item.value).trim())) continue
      const { message, remedy } = unknownName(kind, String(item.value), known)
      diagnostics.add(item.placeOf([]), message, remedy)
    }
    return diagnostics.reported === reportedBefore
  }
}
