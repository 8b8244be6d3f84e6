import { blameEnding, causeInWords } from '../words/blame.ts'
import { clip, plural } from '../../domain/text.ts'
import type { Digest } from '../digest.ts'
import { metricSentence, shiftSentence } from '../words/shifts.ts'
import { environmentChange, promptChange } from '../words/violations.ts'
import { type Detail, someBullets } from './detail.ts'
import { fence, fold, prose, section } from './markdown.ts'

const OPEN_SHIFTS = 4

export function shiftsSection({ result }: Digest, detail: Detail): string {
  const sentences = result.shifts.map(shiftSentence)
  const rest = sentences.slice(OPEN_SHIFTS)
  return section('Distribution shifts (these do not block)', [
    someBullets(sentences.slice(0, OPEN_SHIFTS), OPEN_SHIFTS, (text) => prose(text)),
    fold(plural(rest.length, 'more shift'), [someBullets(rest, detail.rows, (text) => prose(text))]),
  ])
}

export function metricsSection({ movedMetrics }: Digest, detail: Detail): string {
  return section('Metrics', [
    someBullets(movedMetrics, detail.rows, (row) => `${row.blocks ? '❌' : '⚠️'} ${prose(metricSentence(row))}`),
  ])
}

/** In sight where something blocks, since it is the likeliest cause. */
export function promptsSection({ result }: Digest, detail: Detail): string {
  const blocks = (detail.runs ? (result.prompt_changes ?? []) : [])
    .map(promptChange)
    .flatMap(({ title, diff }) => [prose(title), fence(clip(diff, 2 * detail.chars), 'diff')])
  return (result.verdict === 'block' ? section : fold)('What the model is told has changed', blocks)
}

export function weakeningSection({ result }: Digest, detail: Detail): string {
  const weakening = result.suite_changes.filter((change) => change.weakens)
  return section('Changes that weaken the suite', [
    someBullets(weakening, detail.rows, (change) => `⚠️ ${prose(change.message)}`),
  ])
}

export function suiteChangesFold({ result }: Digest, detail: Detail): string {
  const others = result.suite_changes.filter((change) => !change.weakens)
  const noun = others.length < result.suite_changes.length ? 'other change' : 'change'
  return fold(`${plural(others.length, noun)} to the suite`, [
    someBullets(others, detail.rows, (change) => prose(change.message)),
  ])
}

export function environmentFold({ result }: Digest, detail: Detail): string {
  const changes = result.environment_changes
  return fold(`${plural(changes.length, 'change')} in the environment`, [
    someBullets(changes, detail.rows, (change) => prose(environmentChange(change))),
  ])
}

export function causeSection({ result: { blame } }: Digest): string {
  if (!blame || blame.ended === 'nothing_fell') return ''
  const causes = blame.causes.slice(0, 5).map(causeInWords)
  return section('The cause', [
    ...causes.flatMap(({ place, effect, diff }) => [
      prose(`${place}: ${effect}`),
      diff && fence(clip(diff, 1500), 'diff'),
    ]),
    prose(blameEnding(blame)),
  ])
}
