import { ownValue } from '../../domain/own-value.ts'
import type { Tally } from '../../domain/tally.ts'
import { listNames } from '../../domain/text.ts'
import { percent } from '../wording.ts'

export function idsOf(tallies: readonly Tally[]): string {
  return listNames(tallies.map((tally) => tally.case.id))
}

export function faultText({ fault }: Tally): string | undefined {
  return fault?.error && [fault.error.message, fault.error.detail].filter(Boolean).join('\n')
}

export function errorEvidence({ findings }: Tally, id: string): string | undefined {
  const finding = ownValue(findings, id)
  return finding?.status === 'error' ? [finding.evidence, finding.detail].filter(Boolean).join('\n') : undefined
}

export function aboveLimit(limit: number | undefined): string {
  return limit === undefined ? '' : `, more than the ${percent(limit)} that \`gate.max_error_rate\` allows`
}
