import { code, listNames } from '../../domain/text.ts'
import { type Edit, harmless, weakening, without } from './edit.ts'
import type { StoredCase } from './stored-cases.ts'

// The texts follow "The case `a`" or "3 cases", so they are in the past tense.

export function caseEdits(old: StoredCase, now: StoredCase): Edit[] {
  const edits: Edit[] = []
  if (old.hash !== now.hash) {
    edits.push(
      harmless(
        'case_redefined',
        'got another input, context, tool result, script or recording, which ends the comparison',
      ),
    )
  } else if (old.expectedHash !== now.expectedHash) {
    edits.push(harmless('expected_changed', 'got another `expected`, which ends the comparison of what reads it'))
  }
  return edits
}

export function profileEdits(old: StoredCase['profile'], now: StoredCase['profile']): Edit[] {
  const edits: Edit[] = []
  const left = without(old.slices, now.slices)
  if (left.length > 0) {
    const joined = without(now.slices, old.slices)
    edits.push(
      joined.length >= left.length
        ? harmless('slices_changed', `moved from ${listNames(left)} to ${listNames(joined)}`)
        : weakening('slice_removed', `left the slice ${listNames(left)}`),
    )
  }
  if (old.tier === 'pr' && now.tier !== 'pr') {
    edits.push(weakening('selection_narrowed', 'moved to the tier `scheduled`, which pull requests do not run'))
  }
  if (old.on_regression && !now.on_regression) edits.push(weakening('gate_loosened', 'lost `on_regression: block`'))
  if (old.live && !now.live) edits.push(weakening('no_longer_live', 'went from live runs to recorded or scripted ones'))

  const lowered = (['runs', 'max_runs', 'baseline_runs'] as const)
    .filter((key) => now.sampling_policy[key] < old.sampling_policy[key])
    .map((key) => `${code(key)} from ${old.sampling_policy[key]} to ${now.sampling_policy[key]}`)
  if (lowered.length > 0) edits.push(weakening('runs_lowered', `got fewer runs: ${lowered.join(', ')}`))
  return edits
}
