import { clip, code, listNames, plural } from '../../domain/text.ts'
import { bullets, ofRuns } from '../phrases.ts'
import { sizeChange } from '../shrink/describe-shrunk.ts'
import type { Expedition } from './expedition.ts'
import type { Finding } from './findings.ts'

const MOST_CRASHES = 8

export function findingHeadline({ lead: { property, variation } }: Finding): string {
  return `${code(property.id)} is violated when ${variation.description}.`
}

export function findingDetails({ status, measured, shrunk, seenIn }: Finding): string[] {
  const change = shrunk && sizeChange(shrunk)
  return [
    `Seen in variations of ${listNames(seenIn)}.`,
    status === 'confirmed'
      ? `Confirmed in ${ofRuns(measured, 'fresh run')}.`
      : 'Not confirmed: too few runs could be made.',
    ...(change ? [`Cut down (${change}), it fails in ${ofRuns(shrunk.after, 'fresh run')}.`] : []),
  ]
}

/** It is redacted. */
export function describeExploration(expedition: Expedition, findings: Finding[]): string[] {
  const { redactor } = expedition.lab
  const brief = (text: string): string => clip(redactor.text(text), 240)
  const written = findings.filter((finding) => finding.written)
  const bases = new Set([...expedition.tried].map(({ base }) => base))
  const tried = `${plural(expedition.tried.size, 'variation')} of ${plural(bases.size, 'case')}`
  const opening =
    expedition.checkedRuns === 0
      ? 'Nothing was explored: no run of a variation could be checked.'
      : `${written.length > 0 ? plural(written.length, 'finding') : 'No violation was confirmed'} in ${tried}.`
  const blocks = written.flatMap((finding) => {
    const evidence = (finding.shrunk?.after ?? finding.measured).evidence
    const details = [...findingDetails(finding), ...(evidence ? [brief(evidence)] : [])]
    return bullets(`${finding.written!.id as string}: ${findingHeadline(finding)}`, details)
  })
  const doubts = findings
    .filter((finding) => !finding.written)
    .map((finding) => {
      const why =
        finding.status === 'unchanged'
          ? 'The unchanged case violates it too.'
          : `It held in ${plural(finding.measured.runs, 'fresh run')}.`
      return `${findingHeadline(finding)} ${why}`
    })
  const crashes = [...expedition.crashes]
    .slice(0, MOST_CRASHES)
    .map(([when, message]) => `When ${when}: ${brief(message)}`)
  const lines = [
    opening,
    ...blocks,
    ...bullets('Seen, and not written', doubts),
    ...bullets('Crashes, which violate no invariant by themselves', crashes),
    ...bullets(
      'Skipped',
      [...expedition.skipped].map(([reason, ids]) => `${listNames([...ids])}: ${reason}`),
    ),
  ]
  return lines.map((line) => redactor.text(line))
}
