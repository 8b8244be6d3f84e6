import { ALL } from '../../domain/case.ts'
import type { Blame, Cause } from '../../domain/result.ts'
import { clip, code } from '../../domain/text.ts'
import { commit, name, rate } from './figures.ts'

const ENDINGS: Record<NonNullable<Blame['ended']>, string> = {
  nothing_fell: 'No rate regressed and no invariant is newly violated, so there is no cause to find.',
  not_reproduced:
    'On fresh runs the base did no better than the change, so the cause is not in the files that changed.',
  no_single_cause: 'The fall is real, but no one commit or few edits account for it.',
  budget: 'The budget ended before the search for the cause did.',
  cannot_run: 'The cause cannot be searched for.',
}

/** Where a cause is, what restoring it does, and its lines. */
export function causeInWords(cause: Cause): { place: string; effect: string; diff: string } {
  const { file, line, removed = '', added = '', together } = cause
  const isLine = !`${removed}${added}`.includes('\n')
  const edit =
    removed + added === ''
      ? 'Undoing the change to this file'
      : `${removed ? 'Restoring' : 'Removing'} ${isLine ? 'this line' : 'these lines'}`
  const act = `${file === undefined ? 'Undoing this commit' : edit}${together === 'all' ? ', with the others,' : ''}`
  const what = cause.of === ALL ? 'the cases that fell' : name(cause.of)
  const marked = (sign: string, text: string): string[] =>
    text ? text.split(/\r?\n/).map((one) => `${sign} ${one}`) : []
  return {
    place: [
      file !== undefined && code(clip(`${file}:${line}`, 200)),
      cause.commit !== undefined && `${commit(cause.commit)} (${name(cause.subject ?? '')})`,
    ]
      .filter(Boolean)
      .join(' in '),
    effect: `${act} brings ${what} back from ${rate(cause.broken)} to ${rate(cause.restored)}.${together === 'either' ? ' It does harm only together with the other cause.' : ''}`,
    diff: [...marked('-', removed), ...marked('+', added)].join('\n'),
  }
}

export function blameEnding({ ended, detail }: Blame): string {
  return [ended && ENDINGS[ended], detail].filter(Boolean).join(' ')
}
