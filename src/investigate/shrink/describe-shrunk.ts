import type { Property } from '../../domain/property.ts'
import { code, listNames, plural } from '../../domain/text.ts'
import { series } from '../../report/words/figures.ts'
import { unitOf } from '../trials.ts'
import { ofRuns } from '../phrases.ts'
import { PART_KINDS } from './parts.ts'
import { hasRisen } from './rates.ts'
import type { Shrunk } from './shrink-case.ts'

/** "16 → 2 documents and 18 → 3 sentences". */
export function sizeChange({ size: { before, after } }: Shrunk): string | undefined {
  const kinds = PART_KINDS.filter((kind) => after[kind] !== before[kind])
  return series(kinds.map((kind) => `${before[kind]} → ${plural(after[kind], kind)}`)) || undefined
}

/** What was done and found, in sentences for the terminal and the file's comment. */
export function describeShrunk(shrunk: Shrunk, property: Property): string[] {
  const { before, after, minimal } = shrunk
  const unit = unitOf(property)
  const change = sizeChange(shrunk)
  const lines = [
    change ? `Cut down: ${change}.` : 'Nothing could be removed.',
    `Before: ${code(property.id)} failed in ${ofRuns(before, unit)}.`,
    after.runs > 0
      ? `After: it failed in ${ofRuns(after, `fresh ${unit}`)}.`
      : 'After: no fresh run gave a verdict, so the result is not confirmed.',
  ]
  if (after.runs > 0 && after.failed === 0)
    lines.push('The failure did not show again, so the result is not confirmed.')
  if (hasRisen(after, before)) {
    lines.push(
      'It fails more often than before: what was removed held the failure back, or it now has another reason. Compare the two failures.',
    )
  }
  if (minimal && shrunk.candidates > 0) {
    const cleared = `each taken for healthy only after ${plural(shrunk.cleanRuns, `clean ${unit}`)}`
    lines.push(`Nothing more can go: ${plural(shrunk.candidates, 'candidate')} tried, ${cleared}.`)
  }
  if (!minimal) lines.push('More may be removable.')
  if (shrunk.anchors.length > 0) lines.push(`Kept, since the property needs it: ${listNames(shrunk.anchors)}.`)
  return lines
}
