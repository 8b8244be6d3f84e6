import type { SelectionReason } from '../../domain/result.ts'
import { formatCount, plural } from '../../domain/text.ts'
import { name, names, series } from './figures.ts'

const WHY: Record<SelectionReason['rule'], string> = {
  everything: 'nothing narrowed the job',
  named: 'named on the command line',
  suite_file: 'the suite file changed',
  case_file: 'a case file changed',
  select: 'a `select` rule or the `paths` of a case',
  named_file: 'a file that the suite names',
  ignored: 'under `ignore`',
  out_of_scope: 'outside `scope`',
  unknown_path: 'no rule covers it, so every case runs',
  unknown_changes: 'the changed paths are not all known, so every case runs',
  always: 'listed under `always`',
  floor: 'the rest of a slice that has a floor',
  pending: 'left over from an earlier baseline job',
  scheduled_tier: 'of the tier `scheduled`',
}

/** ", selected by `prompts/a.txt`", or nothing if no path selected a case. */
export function selectedBy(reasons: readonly SelectionReason[]): string {
  const selecting = reasons.filter((reason) => reason.cases > 0 && reason.paths.length > 0)
  const first = selecting[0]?.paths[0]
  if (first === undefined) return ''
  const shown = selecting.flatMap((reason) => reason.paths)
  const hidden = selecting.reduce((sum, reason) => sum + reason.path_count - reason.paths.length, 0)
  const others = new Set(shown).size - 1 + hidden
  return `, selected by ${name(first)}${others > 0 ? ` and ${plural(others, 'other path')}` : ''}`
}

/** The changed paths, the rule that decided them, and what it selected. */
export function selectionCells(reason: SelectionReason): [paths: string, why: string, selected: string] {
  return [pathsOf(reason), `${WHY[reason.rule]}${reason.detail ? `: ${reason.detail}` : ''}`, selectedOf(reason)]
}

export function whyNothingRan(reasons: readonly SelectionReason[]): string {
  const causes = reasons.slice(0, 4).map((reason) => {
    if (reason.rule === 'scheduled_tier') return `${plural(reason.cases, 'case')} left for the scheduled job`
    return reason.paths.length > 0 ? `${pathsOf(reason)} (${WHY[reason.rule]})` : WHY[reason.rule]
  })
  return causes.length > 0
    ? `The change selects no case: ${causes.join('; ')}.`
    : 'No path changed, so no case was selected.'
}

function pathsOf({ paths, path_count }: SelectionReason): string {
  const shown = paths.slice(0, 3).map(name)
  return series(path_count > shown.length ? [...shown, `${formatCount(path_count - shown.length)} more`] : shown)
}

function selectedOf({ rule, cases, slices }: SelectionReason): string {
  if (rule === 'scheduled_tier') return `${plural(cases, 'case')} left out`
  if (cases === 0) return 'nothing'
  return `${plural(cases, 'case')}${slices.length > 0 ? ` in ${names(slices, 5)}` : ''}`
}
