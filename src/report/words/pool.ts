import type { Result } from '../../domain/result.ts'
import { plural } from '../../domain/text.ts'
import { largestFall } from '../history.ts'
import { commit, day, names } from './figures.ts'

/** What a baseline job did to the pool. */
export function poolSentences(result: Result): string[] {
  const { pool } = result
  if (!pool) return []
  const refilled = pool.refilled_slices
  return [
    pool.stored
      ? `The baseline holds ${plural(pool.runs, 'run')} of ${plural(pool.cases, 'case')}.`
      : `Nothing was stored: ${whyUnstored(result)}.`,
    refilled.length > 0 ? `Run afresh, because their rates moved: ${names(refilled, 10)}.` : '',
    pool.pending_cases > 0 ? `The next baseline job will run ${plural(pool.pending_cases, 'case')} again.` : '',
    anchorSentence(pool),
    ...pool.erosion
      .filter(({ status }) => status === 'regressed')
      .slice(0, 3)
      .map(({ slice }) => largestFall(result.trend, slice, pool.anchor?.created_at ?? '')),
  ].filter(Boolean)
}

function whyUnstored({ pool, cases }: Result): string {
  if (pool?.cases) return 'it could not be saved'
  return cases.length === 0 ? 'no case was selected' : 'no case has enough completed runs'
}

function anchorSentence({ anchor, erosion }: NonNullable<Result['pool']>): string {
  if (!anchor) return ''
  if (anchor.moved) return 'The anchor, from which slow erosion is measured, now stands here.'
  const since = `the anchor of ${day(anchor.created_at)}${anchor.commit ? ` (${commit(anchor.commit)})` : ''}`
  if (erosion.some((row) => row.status === 'regressed')) {
    return `Rates have eroded since ${since}. To accept that, move it with \`passband baseline --anchor\` or the input \`anchor\`.`
  }
  return erosion.some((row) => row.status !== 'not_compared') ? `No erosion detected since ${since}.` : ''
}
