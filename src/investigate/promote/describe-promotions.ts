import { clip, code, listNames, plural } from '../../domain/text.ts'
import type { Redactor } from '../../redaction/redactor.ts'
import { bullets, ofRuns } from '../phrases.ts'
import type { Promotion } from './promote-trace.ts'
import type { Screening } from './screen-traces.ts'

/** What was violated how often, and in which traces. */
export function describeScreening({ traces, unasked, byProperty }: Screening, redactor: Redactor): string[] {
  const properties = [...byProperty].toSorted(([, a], [, b]) => b.failed - a.failed)
  const violated = properties
    .filter(([, { failed }]) => failed > 0)
    .map(([id, screened]) => {
      const more = screened.failed > 5 ? ` and ${screened.failed - 5} more` : ''
      return `${code(id)} in ${ofRuns(screened, 'trace')}: ${listNames(screened.names.slice(0, 5))}${more}`
    })
  const held = properties.filter(([, { failed, runs }]) => failed === 0 && runs > 0).map(([id]) => id)
  const unchecked = properties
    .filter(([, { errors }]) => errors > 0)
    .map(
      ([id, { errors, firstError = '' }]) =>
        `${code(id)} on ${plural(errors, 'trace')}: ${clip(redactor.text(firstError), 240)}`,
    )
  if (unasked > 0)
    unchecked.push(`${plural(unasked, 'trace')} of no case of the suite, with neither \`input\` nor a user's message`)
  return [
    `Checked ${plural(traces, 'trace')}.${held.length > 0 ? ` Never violated: ${listNames(held, 10)}.` : ''}`,
    ...bullets(
      'Violated',
      violated.map((line) => redactor.text(line)),
    ),
    ...bullets('Could not be checked', unchecked),
  ]
}

/** It quotes no reply, so that it can stand in the case's file. */
export function describePromotion({ offender, failureClass, measured, notes, redactor }: Promotion): string[] {
  const rates = [...(measured ?? [])].map(([id, rate]) => `Today ${code(id)} fails in ${ofRuns(rate)}.`)
  const unbound =
    offender.unbound.length > 0 ? [`Switched off, for lack of what they read: ${listNames(offender.unbound)}.`] : []
  const lines = [
    `${failureClass === 'picked' ? 'Picked' : `A failure of ${failureClass},`} from ${code(offender.trace.name)}.`,
    ...rates,
    ...notes,
    ...unbound,
  ]
  return lines.map((line) => redactor.text(line))
}

export function promotionBlock(promotion: Promotion): string[] {
  const evidence = promotion.offender.violations.map(
    ({ property, outcome }) => `${code(property.id)}: ${clip(promotion.redactor.text(outcome.evidence ?? ''), 240)}`,
  )
  return bullets(promotion.id, [...evidence, ...describePromotion(promotion)])
}
