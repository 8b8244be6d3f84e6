import type { CaseProperty, CaseRow, Violation } from '../../domain/decision.ts'
import { LIMITS } from '../../domain/limits.ts'
import { formatCount, plural } from '../../domain/text.ts'
import type { Digest } from '../digest.ts'
import { commandsFor, reproduceCommand } from '../words/commands.ts'
import { fraction } from '../words/figures.ts'
import type { EmbeddedRuns } from './embed-runs.ts'
import type { CaseView, CheckView, Standing, ViewerData } from './viewer/data.ts'

const BEST_FIRST = '-pef'

export const STANDINGS: readonly Standing[] = ['violated', 'crashed', 'regressed', 'error', 'failing', 'passing']

export function viewerData(digest: Digest, embedded: EmbeddedRuns): ViewerData {
  const { result } = digest
  const indexes = new Map<string, number>()
  const unenforced = new Set(result.properties.filter((row) => !row.enforced).map((row) => row.id))
  const violations = new Map<string, Violation[]>()
  for (const row of result.violations) violations.set(row.case_id, [...(violations.get(row.case_id) ?? []), row])

  function caseView(row: CaseRow): CaseView {
    const violated = violations.get(row.id) ?? []
    const entries = Object.entries(row.properties)
    const enforced = entries.filter(([id]) => !unenforced.has(id))
    const checks = entries.map(([id, counts]): CheckView => {
      if (!indexes.has(id)) indexes.set(id, indexes.size)
      const index = indexes.get(id) ?? 0
      const violation = violated.find(({ property }) => property === id)
      const note = unenforced.has(id) ? 'not enforced' : noteOf(counts, violation)
      const baseline = counts.baseline ? fraction(counts.baseline) : ''
      const standing = violation ? 'violated' : standingOf(row, counts.outcomes, [counts])
      if (standing !== 'passing') return [index, counts.outcomes, baseline, note, standing]
      return note || baseline ? [index, counts.outcomes, baseline, note] : [index, counts.outcomes]
    })
    const enforcedCounts = enforced.map(([, counts]) => counts)
    const outcomes = runOutcomes(row.runs, enforcedCounts)
    const failing =
      enforced.find(([id]) => id === violated[0]?.property) ??
      enforced.find(([, counts]) => counts.outcomes.includes('f'))
    return {
      id: row.id,
      intent: row.intent,
      slices: row.slices,
      place: row.line === undefined ? row.file : `${row.file}:${row.line}`,
      standing: violated.length > 0 ? 'violated' : standingOf(row, outcomes, enforcedCounts),
      outcomes,
      checks,
      commands: failing
        ? commandsFor(result, { row, property: failing[0], counts: failing[1] })
        : [reproduceCommand(result, row.id, row.fault?.run)],
      ...embedded.cases.get(row.id),
    }
  }

  const cases = result.cases.map(caseView)
  return {
    properties: [...indexes.keys()],
    cases: STANDINGS.flatMap((standing) => cases.filter((view) => view.standing === standing)),
    absentRun: embedded.complete
      ? 'This run was left out to keep the page small. It is in runs.jsonl.'
      : 'This run is not in the page, because runs.jsonl was not beside the result.',
  }
}

/** What the page lacks. Empty if it has every run. */
export function leftOutNote({ result }: Digest, { cases, complete }: EmbeddedRuns): string {
  const held = [...cases.values()].reduce((sum, { runs }) => sum + runs.length, 0)
  const isCut = [...cases.values()].some(({ runs }) => runs.some(({ unshown }) => unshown?.endsWith('…')))
  if (held >= result.runs)
    return isCut ? 'The search misses the end of some very long runs. All is in `runs.jsonl`.' : ''
  const share = `This page holds the transcripts of ${formatCount(held)} of ${plural(result.runs, 'run')}`
  return complete
    ? `${share}, failing ones first, and the search covers only those. All are in \`runs.jsonl\`.`
    : `${share}, because \`runs.jsonl\` was not beside the result.`
}

function noteOf(counts: CaseProperty, violation: Violation | undefined): string {
  if (violation) return `${violation.status} violation`
  if (counts.status === 'regressed' || counts.status === 'improved' || counts.status === 'inconclusive')
    return counts.status
  return counts.newly_fails ? 'newly fails' : ''
}

/** Each run's worst outcome. An oracle that looks at all runs has one letter, which belongs to no run. */
function runOutcomes(runs: number, properties: readonly CaseProperty[]): string {
  const worst = Array.from({ length: Math.min(runs, LIMITS.runsPerCase) }, () => '-')
  for (const { outcomes } of properties) {
    if (outcomes.length === 1 && runs > 1) continue
    for (let index = 0; index < outcomes.length; index++) {
      const letter = outcomes.charAt(index)
      if (BEST_FIRST.indexOf(letter) >= BEST_FIRST.indexOf(worst[index] ?? '-')) worst[index] = letter
    }
  }
  return worst.join('')
}

function standingOf(row: CaseRow, outcomes: string, enforced: readonly CaseProperty[]): Standing {
  const failed = outcomes.replaceAll(/[^fe]/g, '').length
  if (row.fault?.error?.kind === 'crash' && 2 * row.errors > failed) return 'crashed'
  if (enforced.some(({ status }) => status === 'regressed')) return 'regressed'
  if (row.errors > 0 || row.runs === 0 || enforced.some((counts) => counts.outcomes.includes('e'))) return 'error'
  return outcomes.includes('f') ? 'failing' : 'passing'
}
