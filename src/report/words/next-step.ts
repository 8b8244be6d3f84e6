import { ALL } from '../../domain/case.ts'
import { plural } from '../../domain/text.ts'
import type { Digest } from '../digest.ts'
import { capitalised, name, names } from './figures.ts'
import { howToAccept } from './findings.ts'
import { caseIds, regressedSlices } from './headline.ts'

/** What stands between this change and a pass, by name. Empty unless it is blocked. */
export function nextStep(digest: Digest): string {
  if (digest.result.verdict !== 'block') return ''
  const slices = regressedSlices(digest.moved, true)
  const cases = caseIds(digest.regressedCases.filter(({ counts }) => counts.blocks))
  const metrics = [...new Set(digest.movedMetrics.filter((row) => row.blocks).map((row) => row.metric))]
  const floors = [...new Set(digest.missedFloors.map((floor) => floor.slice ?? floor.case_id ?? floor.property))]
  const steps = [
    invariantStep(digest),
    slices.length > 0 ? `restore the ${slices[0] === ALL ? 'overall pass rate' : `pass rate of ${names(slices)}`}` : '',
    cases.length > 0 ? `fix ${names(cases)}` : '',
    metrics.length > 0 ? `bring ${names(metrics)} back` : '',
    floors.length > 0 ? `bring ${names(floors)} up to the floor` : '',
  ].filter(Boolean)
  if (steps.length === 0) return ''
  const last = steps.length > 1 ? `, and ${steps.pop()}` : ''
  const { job, origin, accepted_by: acceptedBy } = digest.result
  const canAccept = slices.length + cases.length + metrics.length > 0 && job === 'check' && origin.run_url !== undefined
  const how =
    acceptedBy === undefined ? howToAccept(origin) : `take the label ${name(acceptedBy)} off, add it again and re-run`
  const accept = canAccept ? ` If the drop is intended, a maintainer can ${how}.` : ''
  return `${capitalised(steps.join(', '))}${last}.${accept}`
}

function invariantStep({ groups }: Digest): string {
  const blocking = groups.filter((group) => group.blocks)
  const [first] = blocking
  if (!first) return ''
  const { violations } = first
  const where = violations.length === 1 ? name(violations[0].case_id) : plural(violations.length, 'case')
  const known = blocking.every((group) => group.violations.every(({ status }) => status === 'existing'))
  const what =
    blocking.length === 1
      ? `violation of ${name(first.property)} in ${where}`
      : `violations of ${names(blocking.map((group) => group.property))}`
  return `fix the ${what}${known ? ' (the baseline has this fault too, so a waiver may be in order)' : ''}`
}
