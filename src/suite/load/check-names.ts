import path from 'node:path'
import { ALL } from '../../domain/case.ts'
import { isObject } from '../../domain/json.ts'
import { code } from '../../domain/text.ts'
import { type Entry, entryAt, itemsOf, valueAt } from '../../files/entry.ts'
import { unknownName } from '../../files/unknown-name.ts'
import type { Findings } from './findings.ts'
import type { ReadCase } from './read-case.ts'
import type { Defaults } from './read-defaults.ts'

export function checkDuplicateIds(cases: ReadCase[], { findings, view }: Defaults['loading']): void {
  const firsts = new Map<string, Entry>()
  for (const { id, entry } of cases) {
    if (id === undefined) continue
    const first = firsts.get(id)?.placeOf(['id'])
    if (!first) firsts.set(id, entry)
    else {
      const where = `${path.relative(view.dir, first.file)}:${first.line}`
      findings.add(
        entry.placeOf(['id']),
        `The id ${code(id)} is already taken, at ${where}.`,
        'Give each case its own id.',
      )
    }
  }
}

/** Every slice, case and property that the suite names must exist. `cases` must be all of them. */
export function checkNames(cases: ReadCase[], { fields, level, loading: { findings } }: Defaults): void {
  const declared = [...level.properties, ...cases.flatMap(({ own }) => own)]
  const slices = nameChecker('slice', [ALL, ...cases.flatMap((one) => one.slices)], findings)
  const caseIds = nameChecker(
    'case',
    cases.flatMap(({ id }) => id ?? []),
    findings,
  )
  const propertyIds = nameChecker(
    'property',
    declared.flatMap(({ id }) => id ?? []),
    findings,
  )
  const { entry: suite } = level

  for (const { entry } of declared) {
    slices(entryAt(entry, 'slices'))
    slices(entryAt(entry, 'except_slices'))
  }
  slices(entryAt(suite, 'always'))
  const floors = valueAt(suite.value, ['gate', 'floors'])
  for (const slice of Object.keys(isObject(floors) ? floors : {})) {
    slices({ value: slice, placeOf: () => suite.placeOf(['gate', 'floors', slice]) })
  }
  for (const [index, rule] of itemsOf(entryAt(suite, 'select')).entries()) {
    slices(entryAt(rule, 'slices'))
    caseIds(entryAt(rule, 'cases'))
    const read = fields.select?.[index]
    if (read && read.slices.length + read.cases.length === 0) {
      findings.add(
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
    const covers = ({ id, slices: own, properties }: ReadCase): boolean =>
      (read.case_id ?? id) === id &&
      (read.slices?.some((slice) => slice === ALL || own.includes(slice)) ?? true) &&
      properties.some((property) => property.id === read.property)
    if (!cases.some(covers)) {
      const message = `The property ${code(read.property)} applies to no case that this waiver names.`
      findings.add(waiver.placeOf([]), message, 'Correct `case_id` or `slices`, or remove the waiver.')
    }
  }
}

/** Reports the unknown ones of a name or a list of names, and tells whether all exist. */
function nameChecker(kind: string, names: string[], findings: Findings): (entry: Entry) => boolean {
  const known = new Set(names)
  return (entry) => {
    const reportedBefore = findings.reported
    for (const item of itemsOf(entry)) {
      if (typeof item.value === 'object' || known.has(String(item.value).trim())) continue
      const { message, remedy } = unknownName(kind, String(item.value), known)
      findings.add(item.placeOf([]), message, remedy)
    }
    return findings.reported === reportedBefore
  }
}
