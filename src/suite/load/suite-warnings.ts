import fs from 'node:fs'
import path from 'node:path'
import { ALL } from '../../domain/case.ts'
import { groupBy } from '../../domain/group-by.ts'
import { isObject } from '../../domain/json.ts'
import { isInvariant, isRated } from '../../domain/property.ts'
import type { Suite } from '../../domain/suite.ts'
import { code, listNames } from '../../domain/text.ts'
import { valueAt } from '../../files/entry.ts'
import { modelWarnings } from '../../models/model-warnings.ts'
import { fixedStart } from '../selection/path-matcher.ts'

type Warning = Suite['warnings'][number]

/** What a sound suite allows, but its author is unlikely to mean. */
export function suiteWarnings(suite: Suite): Warning[] {
  return [
    emptyScope,
    twinSlices,
    unusedProperties,
    unguardedCases,
    singleRuns,
    idleFloors,
    idleWaivers,
    writtenKeys,
    doubtfulModels,
  ].flatMap((find) => find(suite))
}

/** Of all the globs, only a wrong `scope` makes a change select less: the gate would pass for ever, having run nothing. */
function emptyScope({ scope, root }: Suite): Warning[] {
  const astray = scope.filter((glob) => !glob.startsWith('!') && !fs.existsSync(path.join(root, fixedStart(glob))))
  if (scope.length > 0 && astray.length === 0) return []
  const problem = astray.length > 0 ? `names ${listNames(astray)}, where the repository has nothing` : 'is empty'
  return [
    {
      kind: 'empty_scope',
      message: `\`scope\` ${problem}, so changes to the application may select no case.`,
      remedy: "Give the application's paths from the repository's root, not from the suite's folder.",
    },
  ]
}

function twinSlices({ cases }: Suite): Warning[] {
  const names = new Set(cases.flatMap(({ slices }) => slices))
  const bySpelling = groupBy(names, plainSpelling)
  return [...bySpelling.values()]
    .filter((twins) => twins.length > 1)
    .map((twins) => ({
      kind: 'similar_slices',
      message: `The slices ${listNames(twins)} are spelt almost alike, and are counted apart.`,
      remedy: 'If they are one slice, spell it one way.',
    }))
}

/** Without capitals, separators or the `s` of a plural. */
function plainSpelling(slice: string): string {
  return slice
    .toLowerCase()
    .replaceAll(/[\s_-]/g, '')
    .replace(/(?<=.{3})s$/, '')
}

function unusedProperties({ cases, properties = [] }: Suite): Warning[] {
  return properties
    .filter((property) => !cases.some((one) => one.properties.includes(property)))
    .map(({ id }) => ({
      kind: 'unused_property',
      message: `The suite's property ${code(id)} applies to no case.`,
      remedy: 'Check its `slices` and `except_slices`, and the cases that replace it.',
    }))
}

function unguardedCases({ cases }: Suite): Warning[] {
  const ids = cases.filter(({ properties }) => !properties.some(({ enforce }) => enforce)).map(({ id }) => id)
  if (ids.length === 0) return []
  const message = `No enforced property applies to ${listNames(ids)}, so nothing there can block.`
  return [
    { kind: 'nothing_enforced', message, remedy: 'Remove `enforce: false` from a property that has been measured.' },
  ]
}

function singleRuns({ cases }: Suite): Warning[] {
  const ids = cases
    .filter(({ sampling_policy, target }) => sampling_policy.runs === 1 && target.kind !== 'recorded')
    .filter(({ properties }) => properties.some(({ scope }) => scope === 'case'))
    .map(({ id }) => id)
  if (ids.length === 0) return []
  const message = `A property looks at all runs of ${listNames(ids)} together, and there is only one.`
  return [{ kind: 'single_run', message, remedy: 'Raise `sampling_policy.runs` to 2 or more.' }]
}

function idleFloors({ cases, gate }: Suite): Warning[] {
  const hasRate = (slice: string): boolean =>
    cases.some(({ slices, properties }) => (slice === ALL || slices.includes(slice)) && properties.some(isRated))
  return Object.keys(gate.floors)
    .filter((slice) => !hasRate(slice))
    .map((slice) => ({
      kind: 'idle_floor',
      message: `The slice ${code(slice)} has a floor but no pass rate: none of its properties is distributional and enforced.`,
      remedy: 'Add such a property, or remove the floor.',
    }))
}

function idleWaivers({ cases, waivers }: Suite): Warning[] {
  const blocks = (id: string): boolean =>
    cases.some(({ properties }) => properties.some((property) => property.id === id && isInvariant(property)))
  return [...new Set(waivers.map(({ property }) => property))]
    .filter((id) => !blocks(id))
    .map((id) => ({
      kind: 'idle_waiver',
      message: `The waiver of ${code(id)} does nothing: only an enforced blocking property has violations.`,
      remedy: 'Remove the waiver.',
    }))
}

function writtenKeys({ written }: Suite): Warning[] {
  const models = isObject(written?.models) ? written.models : {}
  return Object.keys(models)
    .filter((name) => {
      const key = valueAt(models, [name, 'api_key'])
      // Local servers take any word for a key.
      return typeof key === 'string' && key.length >= 24 && !key.includes('${')
    })
    .map((name) => ({
      kind: 'key_in_suite',
      message: `The key of the model ${code(name)} is written out in the suite file.`,
      remedy: 'Revoke it, and read the new one from a variable: `api_key: ${NAME}`.',
    }))
}

function doubtfulModels(suite: Suite): Warning[] {
  return Object.keys(suite.models).length > 0 ? modelWarnings(suite, suite.cases) : []
}
