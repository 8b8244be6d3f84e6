import { openingAnswer, stancesOf } from '../../facts/stance.ts'
import { sentencesOf } from '../text/sentences.ts'

export interface Opposition {
  /** A sentence of each reply that plainly says the opposite of the other. */
  sentences?: [string, string]
  /** Whether one reply denies more than the other, which may be only its wording. */
  isPossible: boolean
}

/** What two replies affirm and deny, which their facts do not show. */
export function oppositionOf(before: string, after: string): Opposition {
  const [had, has] = [sentencesIn(before), sentencesIn(after)]
  const answers = new Set([openingAnswer(before), openingAnswer(after)])
  if (answers.has('yes') && answers.has('no')) {
    return { sentences: [had.sentences[0] ?? before, has.sentences[0] ?? after], isPossible: true }
  }
  for (const [subject, was] of had.bySubject) {
    const is = has.bySubject.get(subject)
    if (was && is && was.isDenied !== is.isDenied) return { sentences: [was.text, is.text], isPossible: true }
  }
  return { isPossible: had.denials !== has.denials }
}

interface Sentences {
  sentences: string[]
  /** `undefined` for a subject that the reply both affirms and denies. */
  bySubject: Map<string, { text: string; isDenied: boolean } | undefined>
  denials: number
}

function sentencesIn(reply: string): Sentences {
  const sentences = sentencesOf(reply).flatMap(({ text }) => (text.endsWith('?') ? [] : text))
  const stances = stancesOf(sentences)
  const bySubject: Sentences['bySubject'] = new Map()
  for (const [at, { subject, isDenied }] of stances.entries()) {
    const isMixed = bySubject.has(subject) && bySubject.get(subject)?.isDenied !== isDenied
    if (subject) bySubject.set(subject, isMixed ? undefined : { text: sentences[at]!, isDenied })
  }
  return { sentences, bySubject, denials: stances.filter(({ isDenied }) => isDenied).length }
}
